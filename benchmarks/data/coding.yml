# Journal entries of an invented project, with queries for each. Written and labelled by a language model.
# Kinds of query: paraphrase (few or no shared words), task, error, identifier, chinese (finds a Chinese entry) and
# crosslingual (Chinese, finds an English entry). Those under `unanswerable` should find nothing.
entries:
  - title: Orders page was slow because of N+1 queries
    body: Each row loaded its customer separately. Added select_related("customer") in OrderListView; 212 queries became 3.
    paraphrase: why did the purchase list take so long to load
    identifier: OrderListView
    crosslingual: 订单页面为什么加载很慢
  - title: Deadlock between invoice and payment updates
    body: "Postgres reported `deadlock detected` (SQLSTATE 40P01). Both transactions now lock the invoice row first, then payments."
    paraphrase: two database writers blocking each other forever
    error: "ERROR: deadlock detected DETAIL: Process 4121 waits for ShareLock on transaction 99120"
  - title: Chose SQS over Kafka
    body: We send about 40 events a second and nobody wants to run brokers. Ordering within one account comes from FIFO message groups.
    paraphrase: which message queue did we pick and why
    crosslingual: 我们选了哪个消息队列
  - title: All timestamps are UTC in storage
    body: Convert to the viewer's zone only in templates. The March report was an hour off after the clocks changed.
    paraphrase: daylight saving bug
    task: add a created-at column and show it in the user's local time
  - title: Flaky checkout test
    body: test_checkout_total depended on dict ordering from a set. Sorted the line items; 500 runs passed in a row.
    paraphrase: a spec that fails only sometimes
    identifier: test_checkout_total
  - title: Docker image went from 1.9 GB to 310 MB
    body: Multi-stage build, the slim base, and node_modules added to .dockerignore.
    paraphrase: how we made the container smaller
    crosslingual: 怎么减小容器镜像的体积
  - title: CORS failure on the upload endpoint
    body: "The browser said: No 'Access-Control-Allow-Origin' header is present on the requested resource. nginx answered 413 itself, without our headers. Raised client_max_body_size to 50m."
    error: blocked by CORS policy No 'Access-Control-Allow-Origin' header is present
    identifier: client_max_body_size
    paraphrase: big files are rejected by the reverse proxy
  - title: Sessions live in Redis for 14 days
    body: Sliding expiry. Logging out deletes the key, which JWTs could not give us.
    paraphrase: how long does a user stay signed in
    crosslingual: 用户登录状态能保持多久
  - title: Password hashing moved to argon2id
    body: Old bcrypt hashes are upgraded at the next successful login. Memory cost is 64 MB.
    paraphrase: how are user credentials protected at rest
    identifier: argon2id
  - title: Worker killed with exit code 137
    body: The export job read the whole table into a list and hit the 512 MB limit. It now streams with iterator(chunk_size=2000).
    error: OOMKilled exit code 137
    paraphrase: background process runs out of memory
    crosslingual: 后台任务内存不足被杀掉
  - title: Feature flags are read once per request
    body: A flag flipped halfway through a request and produced a half-migrated cart. FlagSnapshot is now built in middleware.
    identifier: flag snapshot
    task: add a toggle to roll out the new cart gradually
  - title: Adding a NOT NULL column locked the users table
    body: Add it as nullable, backfill in batches, then add the constraint as NOT VALID and validate it separately.
    paraphrase: safe schema change on a big table without downtime
    task: write a migration that adds a required field to accounts
  - title: Rate limiter uses a token bucket
    body: 100 requests a minute for each API key, bursts of 20. Over that we answer 429 with Retry-After.
    paraphrase: how do we throttle clients who call too often
    error: HTTP 429 Too Many Requests
    crosslingual: 接口限流是怎么做的
  - title: Emails landed in spam
    body: The DKIM record was missing for the new subdomain. Added it, and a DMARC policy of quarantine.
    paraphrase: customers say our messages go to their junk folder
    crosslingual: 邮件进了垃圾箱
  - title: Hydration mismatch on the pricing page
    body: "React warned: Text content does not match server-rendered HTML. formatPrice used the browser's locale; it now takes the locale as a prop."
    error: "Warning: Text content does not match server-rendered HTML"
    identifier: formatPrice
  - title: Pagination is by cursor
    body: OFFSET skipped rows when new ones arrived and got slow past page 500. The cursor is base64 of (created_at, id).
    paraphrase: fetching the next batch of results from the API
    task: add a list endpoint for refunds with paging
  - title: Soft delete for customers
    body: Rows get deleted_at and are hidden by the default manager. A nightly job erases them after 30 days, for GDPR.
    paraphrase: can we recover an account that was removed by mistake
    identifier: deleted_at
  - title: CI time halved
    body: Cached the pnpm store by lockfile hash and split the browser tests over four shards. 22 minutes became 9.
    paraphrase: speeding up the build pipeline
    crosslingual: 如何加快持续集成的速度
  - title: Circular import between billing and accounts
    body: "ImportError: cannot import name 'Plan' from partially initialized module 'billing.models'. Moved Plan into billing/plans.py."
    error: "ImportError: cannot import name 'Plan' from partially initialized module"
    identifier: billing/plans.py
  - title: Thumbnails are made on first request
    body: Generating all sizes at upload wasted storage, since 80% were never viewed. The CDN keeps them for a year.
    paraphrase: when do we resize pictures
    crosslingual: 图片缩略图什么时候生成
  - title: Rolling back a release
    body: Run `helm rollback shop` and then check the migration table. Migrations are never reversed; they must work with the previous version too.
    paraphrase: undo a bad deploy
    crosslingual: 发布出问题了怎么回滚
  - title: Search box fired a request on every key
    body: Added useDebouncedValue with 250 ms, and an AbortController so that a slow earlier answer cannot overwrite a later one.
    paraphrase: autocomplete shows stale results while typing
    identifier: use debounced value
  - title: Certificate renewal failed silently
    body: "Clients got `x509: certificate has expired or is not yet valid`. cert-manager lacked DNS permission. There is now an alert 14 days ahead."
    error: "x509: certificate has expired or is not yet valid"
    paraphrase: https stopped working on the site
  - title: Logs are JSON with a request id
    body: structlog binds request_id in middleware and passes it to Celery tasks in a header.
    paraphrase: trace one call across services
    task: add logging to the refund worker
  - title: CSV export broke in Excel
    body: Accented names were garbled. The file now starts with a UTF-8 byte order mark.
    paraphrase: spreadsheet shows strange characters
    crosslingual: 导出的表格打开是乱码
  - title: Backups are restored every Monday
    body: A job restores the latest snapshot into a scratch instance and compares row counts. Point-in-time recovery reaches back seven days.
    paraphrase: disaster recovery drill
    crosslingual: 数据库备份和恢复
  - title: Port 5173 already in use
    body: "`Error: listen EADDRINUSE: address already in use :::5173` means an old dev server survived. Use `make stop`."
    error: "listen EADDRINUSE: address already in use"
    paraphrase: local frontend will not start because something else is listening
  - title: No ORM in the reporting module
    body: Window functions and CTEs were unreadable through it. Reports are plain .sql files with named parameters.
    paraphrase: why do analytics use raw queries
    task: build a monthly revenue report
  - title: Goroutine leak in the notifier
    body: The send on resultCh blocked after the caller timed out. Gave the channel a buffer of one.
    identifier: resultCh
    paraphrase: go service keeps piling up stuck threads
  - title: Dark mode colours come from CSS variables
    body: Never write a hex value in a component. The tokens are in theme.css and follow prefers-color-scheme.
    task: style the new settings panel for the night theme
    identifier: prefers-color-scheme
  - title: Modal trapped screen reader users
    body: Focus did not return to the opening button. Switched to the native dialog element and added aria-labelledby.
    paraphrase: accessibility problem with popups
    identifier: aria-labelledby
  - title: Stock oversold during the sale
    body: Two buyers read the same quantity. The decrement is now one UPDATE with `WHERE quantity >= n`.
    paraphrase: race condition in inventory
    crosslingual: 库存超卖的问题
  - title: Terraform state lock stuck
    body: "Error acquiring the state lock, after a cancelled run. Check that nobody is applying, then `terraform force-unlock`."
    error: "Error: Error acquiring the state lock ConditionalCheckFailedException"
    paraphrase: infrastructure changes are blocked by an earlier aborted job
  - title: Cache stampede on the home page
    body: When the key expired, 300 requests rebuilt it at once. One request now refreshes while the others get the stale copy.
    paraphrase: thundering herd after expiry
    task: cache the category tree
  - title: API versions go in the URL
    body: A header was harder to try in a browser. v1 is supported until June 2027; fields are only ever added.
    paraphrase: policy on breaking changes for integrators
    task: rename a field in the public API response
  - title: Android build ran out of heap
    body: "java.lang.OutOfMemoryError: Java heap space during minifyReleaseWithR8. Set org.gradle.jvmargs=-Xmx4g."
    error: "Execution failed for task ':app:minifyReleaseWithR8' java.lang.OutOfMemoryError"
    identifier: org.gradle.jvmargs
  - title: Commits are squashed on merge
    body: The pull request's title becomes the message, in Conventional Commits form, and the changelog is built from it.
    paraphrase: git history conventions
    crosslingual: 提交信息的规范是什么
  - title: Translations fall back to English
    body: A missing key used to show as its own name. i18next now has fallbackLng, and CI fails on keys that are unused.
    paraphrase: what happens when a language lacks a string
    identifier: fallbackLng
  - title: WebSocket dropped every 60 seconds
    body: The load balancer's idle timeout closed it with code 1006. The client now pings every 25 seconds.
    paraphrase: live updates disconnect after a minute
    error: WebSocket closed with code 1006
  - title: Tax is rounded for each line
    body: Rounding the total gave one-cent differences from the accountant's system. Use ROUND_HALF_EVEN in computeLineTax.
    paraphrase: VAT is off by a penny
    identifier: compute line tax
  - title: Comment field allowed script injection
    body: The preview used dangerouslySetInnerHTML. It now goes through DOMPurify, and the CSP forbids inline scripts.
    paraphrase: XSS vulnerability
    crosslingual: 评论框的脚本注入漏洞
  - title: Nightly job ran twice
    body: Both replicas had the scheduler on. It now takes pg_try_advisory_lock first, and the loser exits.
    paraphrase: duplicate cron execution
    identifier: pg_try_advisory_lock
  - title: Incident review, checkout outage
    body: |
      ## Timeline
      - 14:02 alerts on the error rate
      - 14:10 rolled back, with no effect
      - 14:31 found that the payment provider's hostname resolved to a retired address

      ## Cause
      The JVM cached DNS answers for ever, because networkaddress.cache.ttl was unset.

      ## Actions
      - Set the TTL to 30 seconds.
      - Put the provider's status page on the dashboard.
      - The on-call rota now has a second person at weekends.
    paraphrase: who covers pager duty on Saturday
    identifier: networkaddress.cache.ttl
    task: stale name resolution took down payments
  - title: Setting up a new laptop
    body: |
      Install mise, then run `mise install` for Python and Node. Copy .env.example to .env.

      `make seed` loads forty demo shops. It needs Postgres running, and takes about two minutes.

      On Apple silicon, psycopg fails to build unless libpq comes from Homebrew and pg_config is on the PATH.

      Outgoing mail is caught by Mailpit on port 8025, so nothing reaches real people.
    paraphrase: where can I see emails sent in development
    error: "Error: pg_config executable not found"
    task: load sample data locally
  - title: 支付回调重复通知
    body: 微信支付会多次发送回调，导致订单重复发货。现在先按交易号去重，再更新订单状态。
    chinese: 回调重复
  - title: 灰度发布方案
    body: 先把百分之五的流量切到新版本，观察错误率三十分钟，没有问题再全量上线。
    chinese: 新版本怎么上线
  - title: 短信验证码被刷
    body: 有人用脚本大量请求验证码。每个手机号每小时最多五条，并且加了图形验证。
    chinese: 验证码
  - title: 日志磁盘写满
    body: 调试级别的日志没有关闭，磁盘三天就满了。配置了logrotate，只保留七天。
    chinese: 磁盘满了怎么办
    identifier: logrotate
  - title: 搜尋結果排序錯誤
    body: 中文分詞器沒有載入自訂詞典，商品名稱被切成單字。重建索引後恢復正常。
    chinese: 分詞
  - title: 小程序首屏白屏
    body: 主包超过两兆，下载太慢。把地图组件拆到分包后，首屏时间降到一秒以内。
    chinese: 首屏太慢的原因
unanswerable:
  - how long should I boil an egg
  - who won the world cup in 2018
  - train times from Paris to Lyon
  - symptoms of vitamin D deficiency
  - write a poem about autumn
  - my cat keeps scratching the sofa
  - best hiking trails in Scotland
  - what is the capital of Mongolia
  - mortgage interest rates this year
  - guitar chords for beginners
  - quarterly marketing budget for Brazil
  - zebra giraffe elephant
  - asdfgh qwerty
  - vertex shader for water reflections
  - fine-tune a transformer with LoRA
  - bluetooth pairing on the firmware board
  - Haskell monad transformers
  - collision detection in the physics engine
  - LaTeX bibliography style
  - FPGA timing constraints
  - Kalman filter for drone altitude
  - vim keybinding to swap two lines
  - compile the kernel with a custom driver
  - audio equaliser plugin latency
  - solidity smart contract gas cost
  - parseSatelliteOrbit
  - ERR_GYRO_CALIBRATION
  - 今天晚饭吃什么
  - 周末去哪里爬山
  - 如何学习弹钢琴
