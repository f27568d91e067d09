# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was adjusted after its errors on this set were read.
secret:
  # HTTP headers
  - 'curl -s -H "Authorization: Bearer ⟦{b40}⟧" https://api.example.com/v2/orders'
  - |-
    > GET /v1/invoices HTTP/2
    > host: billing.example.com
    > authorization: Basic ⟦{w32}⟧
    > accept: */*
  - 'X-API-KEY: ⟦{h32}⟧'
  - 'curl --header "PRIVATE-TOKEN: ⟦{b20}⟧" https://git.example.com/api/v4/projects'
  - 'http POST :8000/api/tickets/ "Authorization:Token ⟦{h40}⟧" title=test'
  - 'Proxy-Authorization: Basic ⟦{w28}⟧'
  - |-
    send: b'GET /me HTTP/1.1\r\nHost: localhost:5000\r\nX-Auth-Token: ⟦{b32}⟧\r\nAccept: */*\r\n\r\n'
  - 'level=debug msg="outgoing request" headers="map[Accept:[application/json] X-Api-Key:[⟦{b36}⟧]]"'
  - 'Ocp-Apim-Subscription-Key: ⟦{h32}⟧'
  - |-
    location /search/ {
        proxy_set_header Authorization "ApiKey ⟦{w60}⟧";
        proxy_pass http://search:9200/;
    }
  # more headers, cookies
  - |-
    grpcurl -plaintext -H 'authorization: bearer ⟦{b48}⟧' localhost:50051 list
  - |-
    curl localhost:8080/v1/graphql -H 'x-hasura-admin-secret: ⟦plumTree-orbit7⟧' -d @query.json
  - |-
    {'REQUEST_METHOD': 'GET', 'PATH_INFO': '/reports', 'HTTP_AUTHORIZATION': 'Bearer ⟦{b32}⟧'}
  - 'Set-Cookie: sessionid=⟦{b32}⟧; HttpOnly; Path=/; SameSite=Lax'
  - 'Cookie: theme=dark; JSESSIONID=⟦{h32}⟧; lang=en'
  - |-
    curl -b 'PHPSESSID=⟦{b26}⟧' http://localhost/admin/users.php
  - '< set-cookie: connect.sid=⟦s%3A{b32}.{b43}⟧; Path=/; HttpOnly'
  - 'cookie: _shop_session=⟦{b80}--{h40}⟧'
  - |-
    HTTP/1.1 302 Found
    Location: /dashboard
    Set-Cookie: remember_token=⟦{b44}⟧; Max-Age=2592000; Secure
  - |-
    await context.addCookies([{ name: 'auth_token', value: '⟦{h40}⟧', domain: 'localhost', path: '/' }]);
  # URLs
  - 'DATABASE_URL=postgres://orders:⟦{b24}⟧@db.example.com:5432/orders?sslmode=require'
  - 'Connecting to redis://:⟦{b32}⟧@cache.example.net:6379/2'
  - 'mongosh "mongodb+srv://reporting:⟦Otter%40River58⟧@cluster0.example.net/stats"'
  - 'consumer: Cannot connect to amqp://worker:⟦carrotcake77⟧@rabbit:5672//: [Errno 111] Connection refused.'
  - 'origin  https://deploy-bot:⟦{b28}⟧@git.example.com/platform/gateway.git (fetch)'
  - 'pip install --extra-index-url https://ci:⟦{b30}⟧@pypi.example.com/simple ledger-client'
  - '10.0.3.7 - - [12/Mar/2025:09:14:02 +0000] "GET /v1/forecast?city=Oslo&api_key=⟦{h32}⟧ HTTP/1.1" 200 812'
  - 'Redirected to http://localhost:3000/callback#access_token=⟦{b52}⟧&token_type=bearer&expires_in=3600'
  - 'Reset link: https://app.example.com/account/reset?token=⟦{h64}⟧'
  - 'export https_proxy=http://mlarsen:⟦Fjord.Winter19⟧@proxy.example.com:3128'
  # connection strings
  - 'jdbc:mysql://db:3306/shop?user=shop_rw&password=⟦{b18}⟧&useSSL=false'
  - 'Server=tcp:sql.example.com,1433;Database=Crm;User ID=crm_app;Password=⟦Gr33n!Kettle⟧;Encrypt=True;'
  - 'DRIVER={ODBC Driver 18 for SQL Server};SERVER=dw;UID=etl;PWD=⟦{b16}⟧'
  - 'DefaultEndpointsProtocol=https;AccountName=demouploads;AccountKey=⟦{w86}==⟧;EndpointSuffix=core.windows.net'
  - 'Endpoint=sb://bus.example.net/;SharedAccessKeyName=send;SharedAccessKey=⟦{w43}=⟧'
  - 'psql "host=localhost port=5433 dbname=inventory user=inv password=⟦mossyboulder4⟧"'
  - 'db, err := sql.Open("mysql", "api:⟦{b20}⟧@tcp(127.0.0.1:3306)/catalog?parseTime=true")'
  - 'azcopy copy dump.bak "https://files.example.net/backups/dump.bak?sv=2022-11-02&sp=cw&se=2026-01-01&sig=⟦{b43}%3D⟧"'
  - 'MAILER_DSN=smtp://notifications:⟦{b22}⟧@smtp.example.com:587'
  - 'sqlplus billing/⟦Tundra_4821⟧@//oradb:1521/ORCLPDB1'
  # YAML
  - |-
    services:
      db:
        image: postgres:16
        environment:
          POSTGRES_PASSWORD: ⟦lanternfish22⟧
  - |-
    environment:
      - MYSQL_DATABASE=blog
      - MYSQL_ROOT_PASSWORD=⟦{b20}⟧
  - |-
    production:
      adapter: postgresql
      username: storefront
      password: "⟦v9#Lemon&Slate⟧"
  - 'secret_key_base: ⟦{h128}⟧'
  - |-
    registration:
      keycloak:
        client-id: portal
        client-secret: ⟦{b32}⟧
  - |-
    grafana:
      adminUser: admin
      adminPassword: ⟦Dashb0ards4Ops⟧
  - |-
    ansible_user: deploy
    ansible_become_pass: '⟦quiet-harbor-91⟧'
  - |-
    github.com:
        user: demo-dev
        oauth_token: ⟦gho_{b36}⟧
  - |-
    webhook:
      url: https://hooks.example.com/in
      signing_secret: >-
        ⟦{h48}⟧
  - 'smtp: { host: mail.example.com, user: alerts, pass: ⟦{b16}⟧ }'
  # JSON
  - '{"access_token":"⟦{b64}⟧","token_type":"Bearer","expires_in":3599}'
  - |-
    {
      "client_id": "reporting-ui",
      "client_secret": "⟦{b40}⟧",
      "grant_type": "client_credentials"
    }
  - |-
    curl localhost:4000/login -H 'content-type: application/json' -d '{"email":"ana@example.com","password":"⟦Sunflower!88⟧"}'
  - '{"level":"info","msg":"request","body":"{\"username\":\"tomas\",\"password\":\"⟦blueCanoe#5⟧\"}"}'
  - '"SecretString": "{\"host\":\"db.example.com\",\"apiKey\":\"⟦{b32}⟧\"}",'
  - '{"auths":{"registry.example.com":{"auth":"⟦{w44}⟧"}}}'
  - |-
    "Credentials": {
        "SecretAccessKey": "⟦{w40}⟧",
        "SessionToken": "⟦{w180}⟧",
        "Expiration": "2025-06-02T11:20:00Z"
    }
  - |-
    "Jwt": {
      "Issuer": "https://id.example.com",
      "SigningKey": "⟦{b64}⟧"
    }
  - 'curl -X POST localhost:8080/refresh -d "{\"refreshToken\": \"⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧\"}"'
  - '{"type":"service_account","private_key":"-----BEGIN PRIVATE KEY-----\n⟦{w64}\n{w64}\n{w40}⟧\n-----END PRIVATE KEY-----\n"}'
  # XML
  - |-
    <server>
      <id>releases</id>
      <username>ci</username>
      <password>⟦{b24}⟧</password>
    </server>
  - '<add key="PaymentApiKey" value="⟦{h32}⟧" />'
  - '<user username="manager" password="⟦T0mcatNap!⟧" roles="manager-gui"/>'
  - '<property name="hibernate.connection.password">⟦walnut-desk-3⟧</property>'
  - '<wsse:Username>partner01</wsse:Username><wsse:Password Type="PasswordText">⟦{b14}⟧</wsse:Password>'
  - '<add name="Main" connectionString="Data Source=.;Initial Catalog=Hr;User Id=hr;Password=⟦Payr0ll$afe⟧" />'
  - |-
    <property>
      <name>fs.s3a.secret.key</name>
      <value>⟦{w40}⟧</value>
    </property>
  - '<Certificate certificateKeystoreFile="conf/tls.jks" certificateKeystorePassword="⟦{b16}⟧" type="RSA" />'
  - '<LoginResponse><Status>OK</Status><AuthToken>⟦{b48}⟧</AuthToken></LoginResponse>'
  - |-
    <key>API_SECRET</key>
    <string>⟦{b36}⟧</string>
  # SQL and databases
  - CREATE ROLE readonly WITH LOGIN PASSWORD '⟦{b20}⟧';
  - ALTER USER 'wp'@'%' IDENTIFIED BY '⟦Maple*Syrup61⟧';
  - CREATE LOGIN reports WITH PASSWORD = N'⟦Qu4rterly!Run⟧', CHECK_POLICY = OFF;
  - CREATE USER 'repl'@'10.%' IDENTIFIED WITH caching_sha2_password BY '⟦{b18}⟧';
  - CREATE USER MAPPING FOR app SERVER legacy OPTIONS (user 'bridge', password '⟦oldstonebridge9⟧');
  - UPDATE integrations SET api_token = '⟦{h40}⟧' WHERE id = 12;
  - INSERT INTO api_clients (name, secret) VALUES ('mobile', '⟦{b32}⟧');
  - 'db.createUser({ user: "metrics", pwd: "⟦Heron_Lake27⟧", roles: ["read"] })'
  - |-
    127.0.0.1:6379> AUTH ⟦{b32}⟧
    OK
  - |-
    -[ RECORD 1 ]-----------------
    name    | warehouse-sync
    api_key | ⟦{h32}⟧
    active  | t
  # TOML, INI, properties
  - |-
    [database]
    user = "forum"
    password = "⟦pickled herring 44⟧"
  - |-
    [staging]
    region = eu-west-1
    aws_secret_access_key = ⟦{w40}⟧
  - |-
    [client]
    user=backup
    password=⟦n1ghtlyDump⟧
  - 'spring.datasource.password=⟦Copper$Finch3⟧'
  - 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="ingest" password="⟦{b28}⟧";'
  - '//npm.example.com/:_authToken=⟦{b40}⟧'
  - |-
    [registries.internal]
    token = "⟦{b35}⟧"
  - |-
    bind 0.0.0.0
    requirepass ⟦{b30}⟧
    maxmemory 512mb
  - 'machine artifacts.example.com login builder password ⟦{b24}⟧'
  - |-
    [Interface]
    Address = 10.8.0.2/32
    PrivateKey = ⟦{w43}=⟧
  # .env
  - 'JWT_SECRET=⟦{h64}⟧'
  - 'APP_KEY=base64:⟦{w43}=⟧'
  - |-
    DB_HOST=localhost
    DB_USER=recipes
    DB_PASS=⟦saffronrice⟧
  - 'NEXTAUTH_SECRET="⟦{w44}⟧"'
  - './deploy/.env.staging:14:SMTP_PASSWORD=⟦{b18}⟧'
  - |-
    -ENCRYPTION_KEY=⟦{h32}⟧
    +ENCRYPTION_KEY=⟦{h32}⟧
  - '# old value: PARTNER_API_TOKEN=⟦{b30}⟧'
  - 'Environment="MEILI_MASTER_KEY=⟦{b32}⟧"'
  - 'ENV ADMIN_PASSWORD ⟦Bramble2023⟧'
  - |-
    $ cat ~/.pgpass
    db.example.com:5432:orders:orders_ro:⟦{b20}⟧
  # shell
  - ': "${DB_PASSWORD:=⟦velvetMoth12⟧}"'
  - 'API_TOKEN="${API_TOKEN:-⟦{h32}⟧}"'
  - 'REDIS_PASSWORD: ${REDIS_PASSWORD:-⟦{b16}⟧}'
  - PGPASSWORD='⟦t1de&Pool⟧' pg_dump -h db -U app appdb > app.sql
  - 'set -gx LICENSE_API_KEY ⟦{b32}⟧'
  - 'declare -x RESTIC_PASSWORD="⟦amber goat window cello⟧"'
  - 'echo "⟦{b36}⟧" | docker login registry.example.com -u ci --password-stdin'
  - echo 'deploy:⟦Ladder7-Moon⟧' | sudo chpasswd
  - 'DEPLOY_TOKEN ?= ⟦{b28}⟧'
  - 'mail.password=${MAIL_PASSWORD:⟦Postb0x_red⟧}'
  # CLI flags
  - 'mysql -h 127.0.0.1 -u root -p⟦Granite55x⟧ shop'
  - 'redis-cli -h cache -a ⟦{b24}⟧ info memory'
  - 'curl -u elastic:⟦{b20}⟧ https://localhost:9200/_cluster/health'
  - 'docker login -u builder -p ⟦{b32}⟧ registry.example.com'
  - sshpass -p '⟦raspberryJam!4⟧' ssh pi@sensor.example.net
  - sqlcmd -S localhost -U sa -P '⟦Str0ng#Anvil⟧' -Q "SELECT 1"
  - 'mongodump --username backup --password ⟦{b18}⟧ --authenticationDatabase admin'
  - 'keytool -list -keystore server.p12 -storepass ⟦ironGate808⟧'
  - 'openssl pkcs12 -export -in tls.crt -inkey tls.key -out tls.pfx -passout pass:⟦Wicker9basket⟧'
  - 'az login --service-principal -u "$APP_ID" -p "⟦{b5}~{b34}⟧" --tenant "$TENANT"'
  - 'helm upgrade --install pg ./charts/postgresql --set auth.postgresPassword=⟦{b20}⟧'
  - 'gh secret set DEPLOY_API_KEY --body "⟦{b40}⟧"'
  - 'aws ssm put-parameter --name /prod/db/password --type SecureString --value "⟦{b26}⟧"'
  - 'rabbitmqctl add_user shipping ⟦Hopping-Hare6⟧'
  - 'htpasswd -bc /etc/nginx/.htpasswd preview ⟦sneakpeek2025⟧'
  - 'ldapsearch -x -D "cn=admin,dc=example,dc=com" -w ⟦Dir3ctory!⟧ -b dc=example,dc=com'
  - 'mvn verify sonar:sonar -Dsonar.token=⟦{h40}⟧'
  - 'ngrok config add-authtoken ⟦{b27}_{b21}⟧'
  - 'vault kv put secret/payments db_password=⟦{b22}⟧'
  - 'app  4121  0.3  1.1 ?  Sl  09:02  0:04 /usr/bin/exporter --listen=:9100 --api-key=⟦{h32}⟧'
  # name/value pairs
  - |-
    env:
      - name: DB_PASSWORD
        value: "⟦Thistle-and-9⟧"
  - |-
    {
      "name": "SESSION_SECRET",
      "value": "⟦{b48}⟧"
    }
  - |-
    "ParameterKey": "DBMasterPassword",
    "ParameterValue": "⟦{b20}⟧"
  - |-
    - key: SHIPPING_API_TOKEN
      value: ⟦{h40}⟧
  - |-
    "key": "x-api-key",
    "value": "⟦{b40}⟧",
    "type": "text"
  - |-
    set_sensitive {
      name  = "redis.password"
      value = "⟦{b24}⟧"
    }
  - |-
    Username: ops-admin
    Password: ⟦Cobalt!Wren40⟧
  - |-
    Client secret:
    ⟦{b40}⟧
  - |-
    Key         Value
    ---         -----
    password    ⟦{b20}⟧
    username    v-app-readonly
  - |-
    variable "db_password" {
      type    = string
      default = "⟦Terr4-cotta-pot⟧"
    }
  # Kubernetes and CI
  - |-
    apiVersion: v1
    kind: Secret
    metadata:
      name: orders-db
    data:
      password: ⟦{w24}⟧
  - |-
    kind: Secret
    stringData:
      webhook-token: ⟦{h40}⟧
  - kubectl create secret generic smtp --from-literal=user=mailer --from-literal=password='⟦St4mp&Seal⟧'
  - |-
    users:
    - name: ci-deployer
      user:
        token: ⟦eyJ{b33}.eyJ{b120}.{b86}⟧
  - 'kubeadm join 10.0.0.10:6443 --token ⟦{h6}.{h16}⟧'
  - |-
    Environment:
      LOG_LEVEL:        info
      BROKER_PASSWORD:  ⟦{b18}⟧
  - 'kubectl create secret docker-registry pull --docker-username=robot --docker-password=⟦{b32}⟧'
  - '2025-04-09T13:22:41.1180000Z + export COVERAGE_TOKEN=⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  - |-
    [Pipeline] sh
    + twine upload -u publisher -p ⟦{b24}⟧ dist/app-1.4.0.tar.gz
  - '#9 [build 4/7] RUN bundle config set gems.example.com ci:⟦{h32}⟧'
  # PowerShell, Windows
  - '$env:AZURE_CLIENT_SECRET = "⟦{b40}⟧"'
  - '$pw = ConvertTo-SecureString "⟦Autumn#Leaves72⟧" -AsPlainText -Force'
  - Invoke-RestMethod -Uri $url -Headers @{ 'X-Api-Key' = '⟦{b32}⟧' }
  - '[Environment]::SetEnvironmentVariable("REPORTS_TOKEN", "⟦{h40}⟧", "User")'
  - 'setx MAPS_API_KEY "⟦{b32}⟧"'
  - 'net user svc_web ⟦W1ndmill!Hill⟧ /add'
  - 'dotnet user-secrets set "Smtp:Password" "⟦{b16}⟧"'
  - Invoke-Sqlcmd -ServerInstance db01 -Username deploy -Password '⟦Migr8-now!⟧' -InputFile up.sql
  - 'dotnet nuget push Client.1.2.0.nupkg --api-key ⟦{b46}⟧ --source internal'
  - |-
    Name                           Value
    ----                           -----
    OCTOPUS_API_KEY                ⟦API-{u28}⟧
  # source code
  - conn = psycopg2.connect(host="db", user="etl", password="⟦dustyAttic31⟧")
  - requests.get(url, auth=("svc-report", "⟦{b24}⟧"), timeout=10)
  - SECRET_KEY = os.environ.get("SECRET_KEY", "⟦{b50}⟧")
  - const jwtSecret = process.env.JWT_SECRET || '⟦purple-walrus-tango-7⟧';
  - Connection c = DriverManager.getConnection(url, "inventory", "⟦Sh3lfLife!⟧");
  - req.Header.Set("X-Api-Token", "⟦{h40}⟧")
  - define( 'DB_PASSWORD', '⟦k7!Parsnip⟧' );
  - 'const WEBHOOK_SECRET: &str = "⟦{b32}⟧";'
  - server.login("alerts@example.com", "⟦Pigeon_Post88⟧")
  - |-
    'redis' => [
        'host' => '127.0.0.1',
        'password' => '⟦{b20}⟧',
    ],
  # vendor tokens
  - 'remote: rejected push made with ⟦ghp_{b36}⟧ (missing workflow scope)'
  - 'echo ⟦github_pat_{b22}_{b59}⟧ | gh auth login --with-token'
  - 'const stripe = new Stripe("⟦sk_live_{b48}⟧");'
  - '> Ready! Your webhook signing secret is ⟦whsec_{h64}⟧ (^C to quit)'
  - 'client = WebClient("⟦xoxb-{d12}-{d13}-{b24}⟧")'
  - 'curl -d @msg.json https://hooks.slack.com/services/T{u10}/B{u10}/⟦{b24}⟧'
  - 'sgMail.setApiKey("⟦SG.{b22}.{b43}⟧")'
  - 'POST https://api.telegram.org/bot⟦{d10}:AA{b33}⟧/sendMessage failed with 400'
  - 'vault login ⟦hvs.{b90}⟧'
  - |-
    -----BEGIN OPENSSH PRIVATE KEY-----
    ⟦{w70}
    {w70}
    {w48}⟧
    -----END OPENSSH PRIVATE KEY-----
  # prose and startup messages
  - 'The staging admin password is ⟦Marmalade#204⟧, please do not change it before the demo.'
  - 'Log in to Grafana as admin with password ⟦gr4phsAllDay⟧ and open the latency board.'
  - 'Here is the API key for the sandbox: ⟦{b32}⟧'
  - 'I reset the root password to ⟦Kestrel-5-Oak⟧ after the restore.'
  - 'Use token ⟦{h40}⟧ for the metrics endpoint until we get a service account.'
  - 'QA creds: qa.lead@example.com / ⟦Testing!Pond9⟧'
  - 'Using generated security password: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  - '[Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ⟦{b6}#{b5}⟧'
  - 'The passphrase for the deploy key is "⟦seven tired lighthouse keepers⟧".'
  - 'For the other account, ⟦glpat-{b20}⟧ works and expires in June.'
  # debugging output
  - Settings(debug=True, db_host='localhost', db_password='⟦Juniper_Sky14⟧', pool_size=5)
  - 'loaded config: {Addr::8080 DBUser:api DBPassword:⟦{b20}⟧ Timeout:5s}'
  - 'grant_type=password&username=lena&password=⟦Teapot%21Storm3⟧&scope=openid'
  - |-
    (Pdb) p settings.MAILER_API_KEY
    '⟦{h32}⟧'
  - |-
    $ printenv INTERNAL_API_TOKEN
    ⟦{b40}⟧
  - 'Parameters: {"user"=>{"email"=>"omar@example.com", "password"=>"⟦falafel4ever⟧"}}'
  - |-
    _header: 'GET /v1/items HTTP/1.1\r\n' +
      'Authorization: Bearer ⟦eyJ{b33}.eyJ{b70}.{b43}⟧\r\n' +
  - 'otpauth://totp/Shop:admin@example.com?secret=⟦{u32}⟧&issuer=Shop'
  - '~ api_token = "⟦{b32}⟧" -> (known after apply)'
  - 'WebSocket connection to wss://live.example.com/socket?auth_token=⟦{b36}⟧&vsn=2.0.0 failed'

harmless:
  # everyday notes and output
  - 'Run the migrations before starting the worker, or it crashes on the missing jobs table.'
  - 'REDIS_URL=redis://localhost:6379/0'
  - 'Tests: 3 failed, 212 passed, 215 total'
  - '--- PASS: TestPasswordPolicy/rejects_short_input (0.00s)'
  - 'auth-gateway-{h10}-{h5}   1/1   Running   0   17m'
  - 'POST /oauth/token 200 41.7 ms - 612'
  - 'proxy_pass http://auth_backend:9000;'
  - '<img src="data:image/png;base64,iVBORw0KGgo{w80}">'
  - 'Design tokens live in theme.json; the token color.primary.500 maps to #2563eb.'
  - 'The summary used about 12k tokens, so the 8k context model truncated it.'
  # prose
  - 'The password reset flow sends an email with a link that is valid for 30 minutes.'
  - 'The API key is stored in the team vault under Payments.'
  - 'Auth: handled by the gateway, so services only see a user id.'
  - 'The token is refreshed automatically five minutes before it expires.'
  - 'Password: required, at least 12 characters.'
  - 'We rotate the signing secret every 90 days; the last rotation was 2025-02-11.'
  - 'Key takeaway: the retry loop hid the real 401.'
  - 'Use Bearer authentication for everything under /api/v2.'
  - 'The password is hashed with argon2id before it reaches the database.'
  - 'Basic auth is disabled in production.'
  - 'Ask the on-call engineer for the staging credentials.'
  - 'The secret to fast builds here is keeping node_modules out of the Docker context.'
  - 'TODO: move the access token from localStorage to an HttpOnly cookie.'
  - 'fix(auth): reject expired refresh tokens instead of returning 500'
  - 'GitHub personal tokens start with ghp_ and Stripe live keys with sk_live_.'
  - 'The rate limiter is a token bucket: 100 tokens, refilled at 10 per second.'
  - 'First pass: parse the headers. Second pass: validate the body.'
  - 'The admin password was changed on Tuesday, which is why the smoke tests failed.'
  - 'Secrets: never in the repo, always injected at deploy time.'
  - 'The primary key is (tenant_id, order_id), and the sort key is created_at.'
  # references in shell and config
  - 'curl -H "Authorization: Bearer $ACCESS_TOKEN" https://api.example.com/me'
  - 'POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}'
  - 'NPM_TOKEN: ${{ secrets.NPM_TOKEN }}'
  - 'password: "{{ vault_db_password }}"'
  - 'password: <%= ENV["DATABASE_PASSWORD"] %>'
  - 'export GITHUB_TOKEN=$(gh auth token)'
  - 'DATABASE_URL=postgres://app:${DB_PASSWORD}@db:5432/app'
  - ': "${API_KEY:?API_KEY must be set}"'
  - 'mysql -u root -p"$MYSQL_ROOT_PASSWORD" -e "SHOW DATABASES"'
  - 'echo "$REGISTRY_TOKEN" | docker login -u ci --password-stdin registry.example.com'
  - 'spring.datasource.password=${DB_PASSWORD}'
  - '<password>${env.MAVEN_PASSWORD}</password>'
  - 'master_password = random_password.db.result'
  - 'password: {{ .Values.auth.password | b64enc | quote }}'
  - '//registry.npmjs.org/:_authToken=${NPM_TOKEN}'
  - 'SESSION_SECRET=$(openssl rand -hex 32)'
  - 'curl -u "$API_USER:$API_PASS" http://localhost:8080/status'
  - 'MasterUserPassword: !Ref DBPassword'
  - 'set API_TOKEN=%DEPLOY_TOKEN%'
  - 'TOKEN="${CI_JOB_TOKEN:-$GITLAB_TOKEN}"'
  # code
  - 'api_key = os.environ["PAYMENTS_API_KEY"]'
  - 'const token = req.headers.authorization?.split(" ")[1];'
  - 'password = getpass.getpass("Password: ")'
  - 'self.secret_key = secret_key'
  - 'headers = {"Authorization": f"Bearer {token}"}'
  - 'const passwordHash = await bcrypt.hash(password, 12);'
  - 'token, err := jwt.ParseWithClaims(raw, &claims, keyFunc)'
  - 'client = Client(api_key=settings.SEARCH_API_KEY, timeout=30)'
  - 'if (password !== confirmPassword) return setError("Passwords do not match");'
  - 'reset_token = secrets.token_urlsafe(32)'
  - 'const [password, setPassword] = useState("");'
  - 'dsn := fmt.Sprintf("postgres://%s:%s@%s/%s", user, password, host, name)'
  - 'String apiKey = System.getenv("API_KEY");'
  - 'auth: { user: config.smtp.user, pass: config.smtp.pass },'
  - 'fetch("/api/cart", { credentials: "same-origin" })'
  - 'export const ACCESS_TOKEN_STORAGE_KEY = "access_token";'
  - 'API_KEY_HEADER = "X-Api-Key"'
  - 'password = models.CharField(max_length=128)'
  - '$password = $request->input("password");'
  - 'let secret = std::env::var("WEBHOOK_SECRET")?;'
  - 'items.map((item) => <Row key={item.id} item={item} />)'
  - 'sorted(users, key=lambda u: u.last_login)'
  - 'var token = cancellationTokenSource.Token;'
  - 'logger.info("token refreshed for user %s", user.id)'
  - 'config.filter_parameters += [:password, :secret, :token]'
  - 'const auth = new OAuth2Client(clientId, clientSecret, redirectUri);'
  - 'req.SetBasicAuth(cfg.Username, cfg.Password)'
  - 'password: z.string().min(12).max(128),'
  - 'secret = base64.b64decode(payload["SecretBinary"])'
  - 'await page.getByLabel("Password").fill(process.env.E2E_PASSWORD);'
  # types and schemas
  - 'def login(username: str, password: str) -> Token:'
  - |-
    interface Session {
      accessToken: string;
      refreshToken?: string;
    }
  - 'client_secret: Optional[SecretStr] = None'
  - 'Password string `json:"password" validate:"required"`'
  - 'pub api_key: Option<String>,'
  - 'public string ClientSecret { get; set; }'
  - 'type Mutation { login(email: String!, password: String!): AuthPayload }'
  - 'string next_page_token = 2;'
  - |-
    password:
      type: string
      format: password
      minLength: 12
  - |-
    securitySchemes:
      ApiKeyAuth:
        type: apiKey
        in: header
        name: X-API-Key
  # placeholders and masked values
  - 'Authorization: Bearer <your-token>'
  - 'API_KEY=your_api_key_here'
  - 'postgresql://USER:PASSWORD@HOST:PORT/DATABASE'
  - 'password: ********'
  - '{"client_secret": "[REDACTED]", "client_id": "portal"}'
  - |-
    # .env.example
    DB_PASSWORD=
    JWT_SECRET=
    PORT=3000
  - 'export GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxx'
  - 'Parameters: {"email"=>"kim@example.com", "password"=>"[FILTERED]"}'
  - '+ password = (sensitive value)'
  - 'Engine(postgresql://app:***@db:5432/app)'
  - 'vault login <token>'
  - 'STRIPE_SECRET_KEY=sk_live_...'
  - 'curl -H "X-Api-Key: YOUR_API_KEY" https://api.example.com/v1/ping'
  - CREATE USER app WITH PASSWORD '<choose a password>';
  - 'client_secret = "REPLACE_ME"'
  - '{"username": "guest", "password": null, "token": ""}'
  - |-
    Run actions/checkout@v4
      with:
        token: ***
        persist-credentials: true
  - 'GET /reset?token={token}&email={email}'
  - 'Cookie: sessionid=<session id>'
  - 'Server=localhost;Database=Crm;User Id={0};Password={1};'
  # hashes and ids
  - 'commit {h40} (HEAD -> main, origin/main)'
  - 'Digest: sha256:{h64}'
  - '"integrity": "sha512-{w86}=="'
  - 'X-Request-Id: {h8}-{h4}-{h4}-{h4}-{h12}'
  - 'ETag: "{h32}"'
  - 'traceparent: 00-{h32}-{h16}-01'
  - '{h64}  auth-service-2.3.1.tar.gz'
  - 'golang.org/x/oauth2 v0.21.0 h1:{w43}='
  - 'uses: actions/setup-node@{h40} # v4.0.2'
  - 'checksum = "{h64}"'
  - '{"id": "cus_{b14}", "object": "customer", "livemode": false}'
  - 'AZURE_TENANT_ID={h8}-{h4}-{h4}-{h4}-{h12}'
  - '{h12}   auth-api:1.8.2   "node server.js"   Up 3 hours   0.0.0.0:4000->4000/tcp'
  - 'Running upgrade {h12} -> {h12}, add password_changed_at to users'
  - 'dist/assets/ResetPassword-{b8}.js   4.21 kB'
  - 'Idempotency-Key: {h8}-{h4}-{h4}-{h4}-{h12}'
  - 'kms_key_id = "arn:aws:kms:eu-west-1:{d12}:key/{h8}-{h4}-{h4}-{h4}-{h12}"'
  - 'The token refresh bug was introduced in {h40}.'
  - '{"_id": ObjectId("{h24}"), "author": "Priya Nair"}'
  - 'checksum/secret: {h64}'
  # paths
  - 'POSTGRES_PASSWORD_FILE=/run/secrets/db_password'
  - 'ssl_certificate_key /etc/letsencrypt/live/example.com/privkey.pem;'
  - 'GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/service-account.json'
  - 'bearer_token_file: /var/run/secrets/kubernetes.io/serviceaccount/token'
  - 'ssh -i ~/.ssh/id_ed25519 -p 2222 deploy@web1.example.com'
  - 'PWD=/home/dev/projects/auth-service'
  - 'modified:   src/auth/password_reset/token_store.py'
  - 'private_key_path: certs/jwt-signing.pem'
  - 'token_url: https://login.example.com/oauth2/v2.0/token'
  - 'auth_basic_user_file /etc/nginx/.htpasswd;'
  # public keys
  - 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{w43} dev@laptop'
  - |-
    -----BEGIN PUBLIC KEY-----
    {w64}
    {w56}
    -----END PUBLIC KEY-----
  - 'ED25519 key fingerprint is SHA256:{w43}.'
  - |-
    [Peer]
    PublicKey = {w43}=
    AllowedIPs = 10.8.0.0/24
  - '{"kty":"RSA","use":"sig","kid":"{h16}","e":"AQAB","n":"{b120}"}'
  - 'gpg --keyserver keys.example.org --recv-keys {h40}'
  - |-
    -----BEGIN CERTIFICATE-----
    {w64}
    {w64}
    -----END CERTIFICATE-----
  - 'mail._domainkey IN TXT "v=DKIM1; k=rsa; p={w120}"'
  - 'Newtonsoft.Json, Version=13.0.0.0, Culture=neutral, PublicKeyToken={h16}'
  - 'git config user.signingkey {h16}'
  # other kinds of key
  - |-
    key: ${{ runner.os }}-pnpm-${{ hashFiles('pnpm-lock.yaml') }}
  - 'Cache restored from key: Linux-node-{h64}'
  - 'cache_key = "user:4821:profile:v3"'
  - '{"Key": "uploads/2025/03/report-final.pdf", "Size": 48213}'
  - 'routing_key: orders.created.eu'
  - 'partition_key = "tenant_id"'
  - 'topologyKey: kubernetes.io/hostname'
  - '<add key="SessionTimeoutMinutes" value="20" />'
  - 'key = "envs/prod/network/terraform.tfstate"'
  - 'Tags: [{"Key": "Environment", "Value": "staging"}]'
  # counts and settings
  - '"usage": {"input_tokens": 18342, "output_tokens": 912}'
  - 'max_tokens=4096'
  - 'ACCESS_TOKEN_EXPIRE_MINUTES=30'
  - 'password_min_length: 12'
  - 'token_type: Bearer'
  - 'PasswordAuthentication no'
  - 'password_encryption = scram-sha-256'
  - 'AUTH_PROVIDER=keycloak'
  - 'automountServiceAccountToken: false'
  - 'SESSION_COOKIE_NAME = "shop_session"'
  - 'JWT_ALGORITHM=RS256'
  - 'tokenizer: cl100k_base'
  - 'pad_token = "<|endoftext|>"'
  - '"token_endpoint_auth_method": "client_secret_post"'
  - |-
    permissions:
      id-token: write
      contents: read
  - 'AUTH_USER_MODEL = "accounts.User"'
  - 'credential.helper=osxkeychain'
  - 'refresh_token_ttl: 720h'
  - 'POSTGRES_HOST_AUTH_METHOD=trust'
  - 'secrets: inherit'
  # commands and flags
  - 'mysql -u root -p shop_development'
  - 'docker run -d -p 5432:5432 -u 1000:1000 --env-file .env postgres:16'
  - 'mkdir -p secrets/staging && chmod 700 secrets'
  - 'psql -h localhost -p 5433 -U app --no-password -l'
  - 'kubectl get secret orders-db -n prod -o yaml'
  - 'aws secretsmanager get-secret-value --secret-id prod/orders/db'
  - 'docker build --secret id=npmrc,src=$HOME/.npmrc -t web .'
  - 'ansible-playbook site.yml --vault-password-file ~/.vault_pass --ask-become-pass'
  - '--token string   Bearer token for authentication to the API server'
  - 'openssl genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:4096 -out private.key'
  - 'gh secret set DEPLOY_KEY < deploy_key'
  - 'git checkout -b feature/PLAT-2291-rotate-api-keys'
  - 'redis-cli -h cache -p 6380 --scan --pattern "token:*"'
  - 'gcloud secrets versions access latest --secret=stripe-webhook'
  - 'grep -rn "password=" config/ --include="*.properties"'
  - 'openssl rsa -in server.key -passin env:KEY_PASSPHRASE -check'
  - 'pytest tests/auth/test_tokens.py::test_expired_token_returns_401 -x'
  - 'aws ecr get-login-password --region eu-central-1'
  - 'vault kv get -field=password secret/orders/db'
  - 'npm install jsonwebtoken@9.0.2 passport-jwt@4.0.1'
  # errors and logs
  - 'FATAL:  password authentication failed for user "orders"'
  - |-
    ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: YES)
  - |-
    SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON
  - '{"error":"invalid_token","error_description":"The access token expired"}'
  - |-
    KeyError: 'SECRET_KEY'
  - 'git@git.example.com: Permission denied (publickey,password).'
  - 'Error: secret "payments-api-keys" not found'
  - '(error) NOAUTH Authentication required.'
  - 'failed to refresh token: context deadline exceeded'
  - 'WWW-Authenticate: Bearer realm="api", error="insufficient_scope"'
  - 'duplicate key value violates unique constraint "api_tokens_pkey"'
  - 'Forbidden (CSRF token missing.): /accounts/login/'
  - 'mysql: [Warning] Using a password on the command line interface can be insecure.'
  - |-
    [sudo] password for deploy:
    Sorry, try again.
  - 'sshd[2210]: Failed password for invalid user test from 203.0.113.9 port 51422 ssh2'
  - 'at com.example.auth.JwtTokenProvider.validateToken(JwtTokenProvider.java:87)'
  - 'ok      example.com/shop/internal/token   0.412s'
  - 'level=warn msg="login failed" user=maria reason=wrong_password attempts=3'
  - '{"errors":{"password":["is too short (minimum is 12 characters)"]}}'
  - 'config check: API_KEY: missing, DB_PASSWORD: set'
  # config that names a secret
  - |-
    - name: DB_PASSWORD
      valueFrom:
        secretKeyRef:
          name: orders-db
          key: password
  - |-
    tls:
      - hosts: [shop.example.com]
        secretName: shop-example-com-tls
  - |-
    auth:
      existingSecret: redis-credentials
      existingSecretPasswordKey: redis-password
  - |-
    imagePullSecrets:
      - name: registry-pull-2025
  - |-
    "name": "DB_PASSWORD",
    "valueFrom": "arn:aws:ssm:eu-west-1:{d12}:parameter/prod/db/password"
  - |-
    secrets:
      db_password:
        file: ./secrets/db_password.txt
  - |-
    Data
    ====
    password:  24 bytes
    username:  6 bytes
  - |-
    NAME              TYPE                DATA   AGE
    api-token         Opaque              1      41d
    wildcard-tls      kubernetes.io/tls   2      12d
  - |-
    - name: TOKEN_ISSUER
      value: "https://id.example.com/realms/shop"
  - |-
    variable "db_password" {
      type      = string
      sensitive = true
    }
  - 'API_KEY=op://Engineering/Mailer/credential'
  - |-
    withCredentials([string(credentialsId: 'sonar-token', variable: 'SONAR_TOKEN')]) {
  - 'api_key_env: SEARCH_API_KEY'
  - 'DB_PASSWORD:  <set to the key ''password'' in secret ''orders-db''>  Optional: false'
  - 'secret/orders-db created'
  # SQL, markup, PowerShell, HTTP
  - 'ALTER TABLE users ADD COLUMN password_reset_token VARCHAR(64);'
  - 'SELECT user_id FROM sessions WHERE token = $1 AND expires_at > now();'
  - 'UPDATE users SET password_hash = :hash WHERE id = :id'
  - ALTER USER 'app'@'%' PASSWORD EXPIRE INTERVAL 90 DAY;
  - '<input type="password" name="password" autocomplete="current-password" required>'
  - '{"forgotPassword": "Forgot your password?", "confirmPassword": "Confirm password"}'
  - '$password = Read-Host "Enter password" -AsSecureString'
  - '$secure = ConvertTo-SecureString $env:SQL_PASSWORD -AsPlainText -Force'
  - 'Get-AzKeyVaultSecret -VaultName kv-shop-prod -Name SqlAdminPassword'
  - 'Access-Control-Allow-Headers: Authorization, Content-Type, X-Api-Key'
  - 'Set-Cookie: locale=en-GB; Path=/; Max-Age=31536000'
  - 'Set-Cookie: sessionid=; Max-Age=0; Path=/'
  - 'proxy_set_header Authorization $http_authorization;'
  - 'git clone ssh://git@git.example.com:2222/platform/secret-rotator.git'
  - 'Server=localhost;Database=Crm;Integrated Security=True;TrustServerCertificate=True'
