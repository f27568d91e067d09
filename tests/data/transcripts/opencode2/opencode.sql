CREATE TABLE `session_message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `type` text NOT NULL,
          `seq` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_session_message_session_id_session_v2_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session_v2`(`id`) ON DELETE CASCADE
        );
INSERT INTO "session_message" VALUES('msg_2c5bbd7c3001JO7dhPS7Gpl0Xg','ses_d3a442ae3ffeClg3DFyu0wvZ9n','user',4,1798613752292,1798613752294,'{"time":{"created":1798613752292},"text":"\"Add \\\"prices\\\" to the cart\"","files":[]}');
INSERT INTO "session_message" VALUES('msg_2c5bbda00001Zge8NvxYa1JnHz','ses_d3a442ae3ffeClg3DFyu0wvZ9n','assistant',7,1798613752331,1798613752685,'{"time":{"created":1798613752331,"streamed":1798613752570,"completed":1798613752679},"agent":"build","model":{"id":"m","providerID":"scripted"},"content":[{"type":"tool","id":"call_1","name":"shell","executed":false,"state":{"status":"completed","input":{"command":"ls missing","description":"Run"},"content":[{"type":"text","text":"ls: cannot access ''missing'': No such file or directory\n"},{"type":"text","text":"Exited with code 2"}],"metadata":{"status":"completed","truncated":false,"exit":2}},"time":{"created":1798613752525,"ran":1798613752561,"completed":1798613752617}}],"snapshot":{"start":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","end":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","files":[]},"finish":"tool-calls","rawFinish":"tool_calls","cost":0,"tokens":{"input":100,"output":5,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO "session_message" VALUES('msg_2c5bbdb92001T17aZddBJYozW5','ses_d3a442ae3ffeClg3DFyu0wvZ9n','assistant',14,1798613752731,1798613752906,'{"time":{"created":1798613752731,"streamed":1798613752789,"completed":1798613752903},"agent":"build","model":{"id":"m","providerID":"scripted"},"content":[{"type":"tool","id":"call_3","name":"write","executed":false,"state":{"status":"completed","input":{"path":"/home/dev/app/cart.py","content":"one"},"content":[{"type":"text","text":"Created file successfully: cart.py"}],"metadata":{"truncated":false}},"time":{"created":1798613752772,"ran":1798613752785,"completed":1798613752803}}],"snapshot":{"start":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","end":"f7733f4371e09397950064263e96a655b386368f","files":["cart.py"]},"finish":"tool-calls","rawFinish":"tool_calls","cost":0,"tokens":{"input":100,"output":5,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO "session_message" VALUES('msg_2c5bbdc7e001yil4AnoPfQDPM3','ses_d3a442ae3ffeClg3DFyu0wvZ9n','assistant',21,1798613752974,1798613753219,'{"time":{"created":1798613752974,"streamed":1798613753034,"completed":1798613753200},"agent":"build","model":{"id":"m","providerID":"scripted"},"content":[{"type":"tool","id":"call_4","name":"subagent","executed":false,"state":{"status":"completed","input":{"description":"Look around","prompt":"List the files","agent":"general"},"content":[{"type":"text","text":"<subagent sessionID=\"ses_d3a442330ffeNqC5ojhj4rFMT8\" state=\"completed\">\nReport.\n</subagent>"}],"metadata":{"sessionID":"ses_d3a442330ffeNqC5ojhj4rFMT8","status":"completed","truncated":false}},"time":{"created":1798613753020,"ran":1798613753030,"completed":1798613753162}}],"snapshot":{"start":"f7733f4371e09397950064263e96a655b386368f","end":"f7733f4371e09397950064263e96a655b386368f","files":[]},"finish":"tool-calls","rawFinish":"tool_calls","cost":0,"tokens":{"input":100,"output":5,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO "session_message" VALUES('msg_2c5bbdcd5002ZFcvVRkrMIHy3f','ses_d3a442330ffeNqC5ojhj4rFMT8','user',4,1798613753057,1798613753058,'{"time":{"created":1798613753057},"text":"You are a subagent spawned by another session.\nList the files"}');
INSERT INTO "session_message" VALUES('msg_2c5bbdce7001wf8dJj2tWgzmq8','ses_d3a442330ffeNqC5ojhj4rFMT8','assistant',5,1798613753070,1798613753149,'{"time":{"created":1798613753070,"streamed":1798613753113,"completed":1798613753146},"agent":"general","model":{"id":"m","providerID":"scripted"},"content":[{"type":"text","text":"Report."}],"snapshot":{"start":"f7733f4371e09397950064263e96a655b386368f","end":"f7733f4371e09397950064263e96a655b386368f","files":[]},"finish":"stop","rawFinish":"stop","cost":0,"tokens":{"input":100,"output":5,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO "session_message" VALUES('msg_2c5bbdd43001tUDcfyZ9Ayiu1U','ses_d3a442330ffeNqC5ojhj4rFMT8','idle',10,1798613753155,1798613753157,'{"time":{"created":1798613753155},"outcome":"succeeded"}');
INSERT INTO "session_message" VALUES('msg_2c5bbdd96001RBIOCaGQ2VL8US','ses_d3a442ae3ffeClg3DFyu0wvZ9n','assistant',28,1798613753253,1798613753372,'{"time":{"created":1798613753253,"streamed":1798613753336,"completed":1798613753365},"agent":"build","model":{"id":"m","providerID":"scripted"},"content":[{"type":"text","text":"Prices are in ★"}],"snapshot":{"start":"f7733f4371e09397950064263e96a655b386368f","end":"f7733f4371e09397950064263e96a655b386368f","files":[]},"finish":"stop","rawFinish":"stop","cost":0,"tokens":{"input":100,"output":5,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO "session_message" VALUES('msg_2c5bbde21001iwBEpdEJ5eQe8U','ses_d3a442ae3ffeClg3DFyu0wvZ9n','idle',33,1798613753378,1798613753383,'{"time":{"created":1798613753378},"outcome":"succeeded"}');
CREATE TABLE `session_part` (
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `ordinal` integer NOT NULL,
          `type` text NOT NULL,
          `call_id` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `session_part_pk` PRIMARY KEY(`message_id`, `ordinal`),
          CONSTRAINT `fk_session_part_message_id_session_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `session_message`(`id`) ON DELETE CASCADE,
          CONSTRAINT `fk_session_part_session_id_session_v2_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session_v2`(`id`) ON DELETE CASCADE
        );
CREATE TABLE `session_v2` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `fork_session_id` text,
          `fork_boundary` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text,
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
          `time_busy` integer,
          `time_idle` integer,
          `time_viewed` integer,
          `idle_outcome` text,
          `time_compacting` integer,
          `time_archived` integer,
          `time_suspended` integer,
          `resume_attempts` integer DEFAULT 0 NOT NULL,
          CONSTRAINT `fk_session_v2_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO "session_v2" VALUES('ses_d3a442ae3ffeClg3DFyu0wvZ9n','0c029cd9cf37ceef6f39f2419807dba130442d4c',NULL,NULL,NULL,NULL,'stellar-canyon','/home/dev/app','','A side reply.','2.2.5',NULL,NULL,NULL,NULL,NULL,NULL,0.0,500,25,0,0,0,NULL,NULL,NULL,NULL,1798613751538,1798613753365,1798613752263,1798613753378,NULL,'succeeded',NULL,NULL,NULL,0);
INSERT INTO "session_v2" VALUES('ses_d3a442330ffeNqC5ojhj4rFMT8','0c029cd9cf37ceef6f39f2419807dba130442d4c',NULL,'ses_d3a442ae3ffeClg3DFyu0wvZ9n',NULL,NULL,'happy-circuit','/home/dev/app','','Look around','2.2.5',NULL,NULL,NULL,NULL,NULL,NULL,0.0,100,5,0,0,0,NULL,NULL,'general',NULL,1798613753042,1798613753146,1798613753050,1798613753155,NULL,'succeeded',NULL,NULL,NULL,0);
