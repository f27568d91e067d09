CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO "message" VALUES('msg_2c5bb6fd2001Xv4OWVcLCuSfKI','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613725138,1798613730429,'{"role":"user","time":{"created":1798613725138},"agent":"build","model":{"providerID":"scripted","modelID":"m"},"summary":{"diffs":[{"file":"cart.py","patch":"Index: cart.py\n===================================================================\n--- cart.py\t\n+++ cart.py\t\n@@ -0,0 +1,1 @@\n+one\n\\ No newline at end of file\n","additions":1,"deletions":0,"status":"added"}]}}');
INSERT INTO "message" VALUES('msg_2c5bb7b1c001p6QzUtnrK7NF7f','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613728028,1798613729514,'{"parentID":"msg_2c5bb6fd2001Xv4OWVcLCuSfKI","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/app","root":"/home/dev/app"},"cost":0,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"scripted","time":{"created":1798613728028,"completed":1798613729512},"finish":"tool-calls"}');
INSERT INTO "message" VALUES('msg_2c5bb80ef001vUFAtS8Jii5fwo','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729519,1798613729800,'{"parentID":"msg_2c5bb6fd2001Xv4OWVcLCuSfKI","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/app","root":"/home/dev/app"},"cost":0,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"scripted","time":{"created":1798613729519,"completed":1798613729798},"finish":"tool-calls"}');
INSERT INTO "message" VALUES('msg_2c5bb820b001hedJO26PrgnjGZ','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729803,1798613730192,'{"parentID":"msg_2c5bb6fd2001Xv4OWVcLCuSfKI","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/app","root":"/home/dev/app"},"cost":0,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"scripted","time":{"created":1798613729803,"completed":1798613730190},"finish":"tool-calls"}');
INSERT INTO "message" VALUES('msg_2c5bb8263001ulgisAXkyT4PQi','ses_d3a447dadffeAtM0mPQjycMEHL',1798613729897,1798613730376,'{"role":"user","time":{"created":1798613729897},"agent":"general","model":{"providerID":"scripted","modelID":"m"},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2c5bb828a001VxmmxgD6xQSqE9','ses_d3a447dadffeAtM0mPQjycMEHL',1798613729930,1798613730085,'{"parentID":"msg_2c5bb8263001ulgisAXkyT4PQi","role":"assistant","mode":"general","agent":"general","path":{"cwd":"/home/dev/app","root":"/home/dev/app"},"cost":0,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"scripted","time":{"created":1798613729930,"completed":1798613730084},"finish":"stop"}');
INSERT INTO "message" VALUES('msg_2c5bb839b0013li7A4PtDIKV4B','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613730204,1798613730510,'{"parentID":"msg_2c5bb6fd2001Xv4OWVcLCuSfKI","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/app","root":"/home/dev/app"},"cost":0,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"scripted","time":{"created":1798613730204,"completed":1798613730509},"finish":"stop"}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO "part" VALUES('prt_2c5bb6ff6001pSXYxfZxcLil8D','msg_2c5bb6fd2001Xv4OWVcLCuSfKI','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613725203,1798613725207,'{"type":"text","text":"\"Add \\\"prices\\\" to the cart\""}');
INSERT INTO "part" VALUES('prt_2c5bb800d001sANvLt7IZxMAm5','msg_2c5bb7b1c001p6QzUtnrK7NF7f','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729293,1798613729296,'{"snapshot":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2c5bb8012001gmngW0eyC2kS6L','msg_2c5bb7b1c001p6QzUtnrK7NF7f','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729298,1798613729451,'{"type":"tool","tool":"bash","callID":"call_2","state":{"status":"completed","input":{"command":"ls missing","description":"Run"},"output":"ls: cannot access ''missing'': No such file or directory\n","metadata":{"output":"ls: cannot access ''missing'': No such file or directory\n","exit":2,"truncated":false},"title":"ls missing","time":{"start":1798613729311,"end":1798613729449}}}');
INSERT INTO "part" VALUES('prt_2c5bb80c90011H1YN04Ib8ebnp','msg_2c5bb7b1c001p6QzUtnrK7NF7f','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729482,1798613729483,'{"reason":"tool-calls","snapshot":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO "part" VALUES('prt_2c5bb8167001TBX7tZBH8l2ig1','msg_2c5bb80ef001vUFAtS8Jii5fwo','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729639,1798613729641,'{"snapshot":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2c5bb816c001e6PMHNPJ0JFagy','msg_2c5bb80ef001vUFAtS8Jii5fwo','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729645,1798613729690,'{"type":"tool","tool":"write","callID":"call_3","state":{"status":"completed","input":{"filePath":"/home/dev/app/cart.py","content":"one"},"output":"Wrote file successfully.","metadata":{"diagnostics":{},"filepath":"/home/dev/app/cart.py","exists":false,"truncated":false},"title":"cart.py","time":{"start":1798613729668,"end":1798613729686}}}');
INSERT INTO "part" VALUES('prt_2c5bb81dc001c03DMZUQOov0zo','msg_2c5bb80ef001vUFAtS8Jii5fwo','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729756,1798613729759,'{"reason":"tool-calls","snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO "part" VALUES('prt_2c5bb8202001jiO63Uvt70la7v','msg_2c5bb80ef001vUFAtS8Jii5fwo','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729794,1798613729796,'{"type":"patch","hash":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","files":["/home/dev/app/cart.py"]}');
INSERT INTO "part" VALUES('prt_2c5bb8246001CfKZvYFq1fOvkH','msg_2c5bb820b001hedJO26PrgnjGZ','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729862,1798613729864,'{"snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2c5bb824a001yjkAcsKN3oK9un','msg_2c5bb820b001hedJO26PrgnjGZ','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613729866,1798613730099,'{"type":"tool","tool":"task","callID":"call_4","state":{"status":"completed","input":{"description":"Look around","prompt":"List the files","subagent_type":"general"},"output":"<task id=\"ses_d3a447dadffeAtM0mPQjycMEHL\" state=\"completed\">\n<task_result>\nReport.\n</task_result>\n</task>","metadata":{"parentSessionId":"ses_d3a449125ffeWgyj3aSm0A0gmu","sessionId":"ses_d3a447dadffeAtM0mPQjycMEHL","model":{"modelID":"m","providerID":"scripted"},"truncated":false},"title":"Look around","time":{"start":1798613729883,"end":1798613730096}}}');
INSERT INTO "part" VALUES('prt_2c5bb826c001SJoTdHoVbrMkZ1','msg_2c5bb8263001ulgisAXkyT4PQi','ses_d3a447dadffeAtM0mPQjycMEHL',1798613729902,1798613729903,'{"type":"text","text":"List the files"}');
INSERT INTO "part" VALUES('prt_2c5bb82de001sAcCtRKt0SCARY','msg_2c5bb828a001VxmmxgD6xQSqE9','ses_d3a447dadffeAtM0mPQjycMEHL',1798613730014,1798613730016,'{"snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2c5bb82e20017wGkeDB0HeNC0C','msg_2c5bb828a001VxmmxgD6xQSqE9','ses_d3a447dadffeAtM0mPQjycMEHL',1798613730018,1798613730022,'{"type":"text","text":"Report.","time":{"start":1798613730018,"end":1798613730021}}');
INSERT INTO "part" VALUES('prt_2c5bb8305001uEeehHCrgHYEBL','msg_2c5bb828a001VxmmxgD6xQSqE9','ses_d3a447dadffeAtM0mPQjycMEHL',1798613730054,1798613730057,'{"reason":"stop","snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO "part" VALUES('prt_2c5bb8367001d82jRzerIlWnWz','msg_2c5bb820b001hedJO26PrgnjGZ','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613730152,1798613730153,'{"reason":"tool-calls","snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO "part" VALUES('prt_2c5bb84250013Vkdq5EjgOpOwr','msg_2c5bb839b0013li7A4PtDIKV4B','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613730342,1798613730343,'{"snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2c5bb842900160COMWT4NpTqys','msg_2c5bb839b0013li7A4PtDIKV4B','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613730345,1798613730356,'{"type":"text","text":"Prices are in ★","time":{"start":1798613730345,"end":1798613730354}}');
INSERT INTO "part" VALUES('prt_2c5bb84a5001bFiVweKHef4ZQS','msg_2c5bb839b0013li7A4PtDIKV4B','ses_d3a449125ffeWgyj3aSm0A0gmu',1798613730469,1798613730471,'{"reason":"stop","snapshot":"f7733f4371e09397950064263e96a655b386368f","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO "session" VALUES('ses_d3a449125ffeWgyj3aSm0A0gmu','1f588af5e81ab12f40588552613058147c70ef98',NULL,NULL,'mighty-rocket','/home/dev/app','','A side reply.','1.19.5',NULL,0,0,0,NULL,NULL,0.0,400,20,0,0,0,NULL,'[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"}]','build','{"id":"m","providerID":"scripted","variant":"default"}',1798613724891,1798613730516,NULL,NULL);
INSERT INTO "session" VALUES('ses_d3a447dadffeAtM0mPQjycMEHL','1f588af5e81ab12f40588552613058147c70ef98',NULL,'ses_d3a449125ffeWgyj3aSm0A0gmu','neon-mountain','/home/dev/app','','Look around (@general subagent)','1.19.5',NULL,0,0,0,NULL,NULL,0.0,100,5,0,0,0,NULL,'[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"},{"permission":"task","pattern":"*","action":"deny"}]','general','{"id":"m","providerID":"scripted","variant":"default"}',1798613729874,1798613730106,NULL,NULL);
CREATE TABLE `session_message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `type` text NOT NULL,
          `seq` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_session_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
