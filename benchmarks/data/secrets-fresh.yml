# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was not adjusted to this set.
secret:
  - 'curl -sS -H "Authorization: Bearer ⟦{w56}⟧" https://api.example.com/v1/invoices?limit=5'
  - 'curl -H ''x-api-key: ⟦{b40}⟧'' -H ''content-type: application/json'' -d @order.json https://shop.example.net/orders'
  - |2-
    > GET /v2/_catalog HTTP/2
    > Host: registry.example.com
    > authorization: Basic ⟦{b38}==⟧
    > user-agent: curl/8.5.0
    > accept: */*
  - 'curl --header "PRIVATE-TOKEN: ⟦{w20}⟧" "https://git.example.org/api/v4/projects/212/pipelines"'
  - 'http POST localhost:8000/api/reports/ ''Authorization:Token ⟦{h40}⟧'' title=Weekly'
  - |2-
    HTTP/1.1 302 Found
    Location: /dashboard
    Set-Cookie: sessionid=⟦{b32}⟧; HttpOnly; Path=/; SameSite=Lax
  - 'PROXY-AUTHORIZATION: BASIC ⟦{b28}⟧'
  - 'wget --header="X-Auth-Token: ⟦{h32}⟧" -O dump.tar https://files.example.org/v1/backups/latest'
  - 'Ocp-Apim-Subscription-Key: ⟦{h32}⟧'
  - 'proxy_set_header X-Internal-Secret "⟦{b36}⟧";'
  - 'grpcurl -plaintext -H ''authorization: bearer ⟦{w64}⟧'' localhost:50051 billing.Ledger/ListEntries'
  - 'Cookie: theme=dark; lang=de; remember_token=⟦{w44}⟧; tz=Europe%2FBerlin'
  - 'curl localhost:8080/v1/metadata -H "X-Hasura-Admin-Secret: ⟦purpleOtter88⟧" -d ''{"type":"export_metadata","args":{}}'''
  - |2-
    curl "https://db.example.com/rest/v1/todos?select=*" \
      -H "apikey: ⟦{w52}⟧" \
      -H "Range: 0-9"
  - 'psql postgresql://orders_rw:⟦Tangerine-Fog7⟧@db.example.com:5432/orders -c ''\dt'''
  - 'mongosh "mongodb+srv://ingest:⟦{b16}⟧@cluster0.example.net/events?retryWrites=true&w=majority"'
  - 'celery -A shop -b redis://:⟦{h32}⟧@cache.example.com:6379/2 worker'
  - 'amqps://worker:⟦r4bb1t%40Home⟧@mq.example.org:5671/%2F'
  - 'git clone https://oauth2:⟦{w26}⟧@git.example.com/platform/charts.git'
  - 'jdbc:mysql://db.example.net:3306/crm?useSSL=true&user=crm&password=⟦Wintergarten19⟧&serverTimezone=UTC'
  - 'Server=tcp:sql.example.com,1433;Initial Catalog=Payroll;User ID=payroll_app;Password=⟦Gr@vel&Moss42⟧;Encrypt=True;'
  - 'DefaultEndpointsProtocol=https;AccountName=mediastore;AccountKey=⟦{b86}==⟧;EndpointSuffix=example.net'
  - 'https://maps.example.com/api/geocode/json?address=Lisbon&key=⟦{w39}⟧'
  - 'azcopy copy ./out "https://blob.example.net/exports?sv=2023-11-03&sp=rw&se=2026-03-01T00:00:00Z&sig=⟦{b43}%3D⟧" --recursive'
  - 'pip install --extra-index-url https://ci-reader:⟦{b30}⟧@pypi.example.org/simple ledger-client'
  - 'wscat -c ''wss://stream.example.com/v1/ticks?access_token=⟦{w40}⟧&symbols=EURUSD'''
  - 'Driver={ODBC Driver 18 for SQL Server};Server=localhost;Database=stock;Uid=sa;Pwd=⟦Lantern_5519⟧;'
  - 'report:⟦{b18}⟧@tcp(mysql.example.com:3306)/analytics?parseTime=true'
  - |2-
    services:
      db:
        image: postgres:16
        environment:
          POSTGRES_USER: wiki
          POSTGRES_PASSWORD: ⟦marmalade77⟧
  - |2-
        environment:
          - MINIO_ROOT_USER=storage
          - MINIO_ROOT_PASSWORD=⟦{b24}⟧
        ports:
          - "9000:9000"
  - |2-
    apiVersion: v1
    kind: Secret
    metadata:
      name: mailer
    type: Opaque
    data:
      smtp-password: ⟦{b22}==⟧
  - |2-
    kind: Secret
    metadata:
      name: payments
    stringData:
      signing: ⟦{h48}⟧
  - |2-
          - name: Upload coverage
            run: ./scripts/upload-coverage.sh
            env:
              CODECOV_TOKEN: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - |2-
    variables:
      DEPLOY_ENV: staging
      REGISTRY_PASS: "⟦{w28}⟧"
  - |2-
    spring:
      datasource:
        username: booking
        password: '⟦Sp0ke&Wheel!⟧'
        hikari:
          maximum-pool-size: 12
  - |2-
    users:
    - name: deployer
      user:
        token: ⟦{w72}⟧
  - 'ansible_become_pass: ⟦north-pier-2021⟧'
  - |2-
    grafana:
      adminUser: admin
      adminPassword: ⟦Dashb0ardDuck⟧  # rotate after the demo
  - |2-
    production:
      secret_key_base: ⟦{h128}⟧
  - |2-
    oidc:
      clientID: portal
      clientSecret: >-
        ⟦{w48}⟧
      scopes: [openid, email]
  - |2-
    receivers:
      - name: on-call
        pagerduty_configs:
          - routing_key: ⟦{h32}⟧
  - 'smtp: { host: mail.example.org, port: 587, user: alerts, pass: ⟦{b16}⟧ }'
  - '{"username": "m.okafor", "password": "⟦Jollof4ever!⟧", "remember": true}'
  - '{"access_token":"⟦{w60}⟧","token_type":"Bearer","expires_in":3599,"scope":"read write"}'
  - |2-
    {
      "auths": {
        "registry.example.com": {
          "auth": "⟦{b46}==⟧"
        }
      }
    }
  - '{"level":"debug","msg":"outgoing request","body":"{\"client_id\":\"reports\",\"client_secret\":\"⟦{w36}⟧\"}"}'
  - 'curl -X POST localhost:3000/login -H "Content-Type: application/json" -d "{\"email\":\"ana@example.com\",\"password\":\"⟦bluekettle9⟧\"}"'
  - |2-
    {
      "mcpServers": {
        "search": {
          "command": "npx",
          "env": { "SEARCH_API_KEY": "⟦{b31}⟧" }
        }
      }
    }
  - |2-
    "Jwt": {
      "Issuer": "https://id.example.com",
      "Key": "⟦{b64}⟧",
      "ExpiryMinutes": 30
    }
  - |2-
    {
      "Name": "prod/orders/db",
      "SecretString": "{\"username\":\"orders\",\"password\":\"⟦{b12}#{b9}⟧\"}",
      "VersionStages": ["AWSCURRENT"]
    }
  - '{"user":{"id":8841,"plan":"team"},"refreshToken":"⟦{h64}⟧"}'
  - '{ "ssid": "Workshop-5G", "psk": "⟦sawdust and coffee⟧", "band": "5GHz" }'
  - |2-
    "Env": [
        "TZ=UTC",
        "MYSQL_ROOT_PASSWORD=⟦r00tbeerFloat⟧",
        "MYSQL_MAJOR=8.4"
    ],
  - '{"event":"hook.saved","payload":"{\"config\":\"{\\\"secret\\\":\\\"⟦{h40}⟧\\\",\\\"content_type\\\":\\\"json\\\"}\"}"}'
  - '{"kty":"oct","kid":"sessions-2025","alg":"HS256","k":"⟦{w43}⟧"}'
  - |2-
    <server>
      <id>releases</id>
      <username>deployer</username>
      <password>⟦{b20}⟧</password>
    </server>
  - '<add key="SmtpPassword" value="⟦Envelope#204⟧" />'
  - '<user username="manager" password="⟦t0mcatNap⟧" roles="manager-gui"/>'
  - '<property name="hibernate.connection.password">⟦quietHarbor3⟧</property>'
  - '<wsse:UsernameToken><wsse:Username>partner17</wsse:Username><wsse:Password Type="PasswordText">⟦{b14}⟧</wsse:Password></wsse:UsernameToken>'
  - '<string name="weather_api_key" translatable="false">⟦{h32}⟧</string>'
  - |2-
    <Config>
      <Port>8989</Port>
      <ApiKey>⟦{h32}⟧</ApiKey>
      <LogLevel>info</LogLevel>
    </Config>
  - |2-
    <packageSourceCredentials>
      <internal>
        <add key="Username" value="build" />
        <add key="ClearTextPassword" value="⟦{b52}⟧" />
      </internal>
    </packageSourceCredentials>
  - '<Connector port="8443" SSLEnabled="true" keystoreFile="conf/site.jks" keystorePass="⟦{b15}⟧" />'
  - '<clientSecret><![CDATA[⟦{w18}~{w20}⟧]]></clientSecret>'
  - '<meta-data android:name="com.example.push.API_KEY" android:value="⟦{w38}⟧"/>'
  - '<machineKey validation="HMACSHA256" decryption="AES" decryptionKey="⟦{h48}⟧" />'
  - '<add name="Main" connectionString="Data Source=sql.example.org;User Id=web;Password=⟦{b18}⟧" providerName="System.Data.SqlClient" />'
  - 'CREATE USER ''shop''@''%'' IDENTIFIED BY ''⟦Basket$2024⟧'';'
  - 'ALTER ROLE replicator WITH REPLICATION LOGIN PASSWORD ''⟦{b24}⟧'';'
  - 'create user metabase with encrypted password ''⟦chartsandtea⟧'';'
  - 'CREATE LOGIN etl_runner WITH PASSWORD = N''⟦N1ghtShift!!⟧'', CHECK_POLICY = OFF;'
  - 'ALTER USER hr IDENTIFIED BY ⟦Acorn_1987⟧ ACCOUNT UNLOCK;'
  - 'SET PASSWORD FOR ''backup''@''localhost'' = ''⟦{b20}⟧'';'
  - 'CREATE USER MAPPING FOR app SERVER legacy OPTIONS (user ''reader'', password ''⟦{w18}⟧'');'
  - 'INSERT INTO integrations (name, api_key, enabled) VALUES (''shipping'', ''⟦{b32}⟧'', true);'
  - 'UPDATE webhooks SET signing_secret = ''⟦{h40}⟧'' WHERE id = 14;'
  - |2-
    CHANGE REPLICATION SOURCE TO
      SOURCE_HOST='primary.example.com',
      SOURCE_USER='repl',
      SOURCE_PASSWORD='⟦{b22}⟧',
      SOURCE_AUTO_POSITION=1;
  - 'mysql -e "ALTER USER ''root''@''localhost'' IDENTIFIED WITH caching_sha2_password BY ''⟦dolphin.Dive8⟧''"'
  - 'CREATE DATABASE SCOPED CREDENTIAL lake WITH IDENTITY = ''loader'', SECRET = ''⟦{b44}⟧'';'
  - 'PRAGMA key = ''⟦{b28}⟧'';'
  - |2-
    APP_ENV=production
    DB_HOST=db.example.com
    DB_USERNAME=forum
    DB_PASSWORD=⟦pickled-herring5⟧
    CACHE_DRIVER=redis
  - 'NEXTAUTH_SECRET="⟦{b43}=⟧"'
  - |2-
    [staging]
    region = eu-west-1
    aws_secret_access_key = ⟦{b17}/{b9}+{b12}⟧
  - |2-
    [client]
    user=dumper
    password=⟦Tr4ctorBeam⟧
    host=localhost
  - '//npm.example.com/:_authToken=⟦{b36}⟧'
  - |2-
    [registries.internal]
    index = "sparse+https://crates.example.org/index/"
    token = "⟦{b35}⟧"
  - 'APP_KEY=base64:⟦{b43}=⟧'
  - |2-
    [Interface]
    ListenPort = 51820
    PrivateKey = ⟦{b20}+{b22}=⟧
  - |2-
    RELEASE_KEY_ALIAS=upload
    RELEASE_STORE_PASSWORD=⟦droid4Lunch⟧
  - |2-
    [Service]
    User=metrics
    Environment="INFLUX_TOKEN=⟦{w86}==⟧"
    Restart=always
  - |2-
    # old one, keep until Friday
    # MAIL_PW=⟦{b16}⟧
  - 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="events" password="⟦{b40}⟧";'
  - |2-
    maxmemory 2gb
    requirepass ⟦{h40}⟧
    appendonly yes
  - 'machine artifacts.example.net login jenkins password ⟦{b28}⟧'
  - 'export PGPASSWORD=''⟦elephant!Walk6⟧'''
  - 'TOKEN=⟦{w40}⟧; curl -H "Authorization: Bearer $TOKEN" localhost:8080/me'
  - ': "${ADMIN_PASSWORD:=⟦Porch-Light-31⟧}"'
  - 'API_KEY="${API_KEY:-⟦{b32}⟧}"'
  - 'RESTIC_PASSWORD=⟦mossy_stone_wall⟧ restic -r /mnt/backup snapshots'
  - 'set -gx TRANSLATE_AUTH_KEY ⟦{h8}-{h4}-{h4}-{h4}-{h12}:fx⟧'
  - 'echo ''export DNS_API_TOKEN=⟦{w40}⟧'' >> ~/.zshrc && source ~/.zshrc'
  - 'readonly webhook_secret="⟦{h32}⟧"'
  - |2-
    deploy() {
      local user=release
      local pass=⟦{b14}⟧
      upload "$user" "$pass" dist/
    }
  - 'TF_VAR_db_master_password=⟦{b26}⟧ terraform apply -auto-approve'
  - 'echo "deploy:⟦Skylark#90⟧" | sudo chpasswd'
  - |2-
    FROM node:22-slim
    ENV SENTRY_AUTH_TOKEN ⟦{h64}⟧
    RUN npm run build
  - 'SONAR_TOKEN ?= ⟦{h40}⟧'
  - '$env:OPENAI_API_KEY = "⟦sk-proj-{w96}⟧"'
  - '$pw = ConvertTo-SecureString "⟦Autumn!Leaf2025⟧" -AsPlainText -Force'
  - 'Invoke-RestMethod -Uri https://api.example.com/v1/devices -Headers @{ ''X-Api-Key'' = ''⟦{b32}⟧'' }'
  - '[Environment]::SetEnvironmentVariable(''AZURE_CLIENT_SECRET'', ''⟦{b5}~{w34}⟧'', ''User'')'
  - 'Invoke-Sqlcmd -ServerInstance localhost -Username sa -Password ''⟦Sql$erver_Fern9⟧'' -Query ''SELECT @@VERSION'''
  - 'Publish-Module -Name DiskReport -Repository Internal -NuGetApiKey ⟦{b46}⟧'
  - |2-
    param(
        [string]$Server = 'ftp.example.net',
        [string]$FtpPassword = '⟦upl0adMule⟧'
    )
  - 'setx DEPLOY_TOKEN "⟦{w32}⟧"'
  - |2-
    $body = @{
        grant_type    = 'client_credentials'
        client_id     = $appId
        client_secret = '⟦{w40}⟧'
    }
  - 'PS C:\Users\lena> net user svc_print ⟦Toner4Days!⟧ /add'
  - '''⟦{b20}⟧'' | ConvertTo-SecureString -AsPlainText -Force | Set-Secret -Name BuildAgent'
  - |2-
    $pat = "⟦{b52}⟧"
    $bytes = [Text.Encoding]::ASCII.GetBytes(":$pat")
  - '$cred = New-Object System.Net.NetworkCredential("scanner@example.org", "⟦{b16}⟧")'
  - 'mysqldump -h db.example.com -u wp -p⟦Bl0gRoll22⟧ wordpress > wp.sql'
  - 'docker login registry.example.com -u ci --password ⟦{w32}⟧'
  - 'curl -u elastic:⟦{w20}⟧ https://localhost:9200/_cat/indices?v'
  - 'sshpass -p ''⟦rasp&berryJam⟧'' ssh pi@lab.example.net uptime'
  - 'redis-cli -h cache.example.com -a ⟦{b32}⟧ --scan --pattern ''cart:*'''
  - 'kubectl -n web create secret generic session --from-literal=cookie-secret=⟦{h32}⟧'
  - 'helm upgrade --install cache ./chart --set auth.password=⟦{b18}⟧ --set replicas=3'
  - 'openssl pkcs12 -export -in site.crt -inkey site.key -out site.p12 -passout pass:⟦bundleUp55⟧'
  - './config.sh --url https://git.example.com/acme/site --token ⟦{u29}⟧ --unattended'
  - 'keytool -list -keystore release.jks -storepass ⟦Ginger_snap1⟧'
  - 'ldapsearch -x -H ldaps://ldap.example.org -D cn=admin,dc=example,dc=org -w ⟦{b14}⟧ ''(uid=jm)'''
  - 'java -Xmx2g -Djavax.net.ssl.trustStorePassword=⟦{b16}⟧ -jar gateway.jar'
  - 'gh secret set PAYMENT_API_KEY --body "⟦{b40}⟧"'
  - |2-
            - name: DB_PASSWORD
              value: "⟦CobaltFinch12⟧"
  - |2-
    env:
      - name: LOG_LEVEL
        value: warn
      - name: GEOCODER_API_KEY
        value: ⟦{h32}⟧
  - |2-
    {
      "name": "JWT_SECRET",
      "value": "⟦{b48}⟧"
    }
  - |2-
      "ParameterKey": "MasterUserPassword",
      "ParameterValue": "⟦{b20}⟧"
  - |2-
    <property>
      <name>javax.jdo.option.ConnectionPassword</name>
      <value>⟦beehive2019⟧</value>
    </property>
  - |2-
    <key>APIToken</key>
    <string>⟦{w36}⟧</string>
  - |2-
      - key: SESSION_SECRET
        value: ⟦{h64}⟧
  - |2-
    set {
      name  = "rabbitmq.auth.password"
      value = "⟦{b22}⟧"
    }
  - |2-
    Username:
    frontdesk
    Password:
    ⟦Welcome2Lobby!⟧
  - |2-
    Name  : GRAFANA_TOKEN
    Value : ⟦{b44}⟧
  - |2-
    "key": "bearerToken",
    "value": "⟦{w50}⟧",
    "type": "default",
    "enabled": true
  - |2-
    "Name": "/prod/search/master-key",
    "Type": "SecureString",
    "Value": "⟦{b32}⟧",
    "Version": 3
  - |2-
    Client secret
    ⟦{h40}⟧
    Copy it now, it will not be shown again.
  - 'conn = psycopg2.connect(host="localhost", dbname="lab", user="lab", password="⟦petriDish#4⟧")'
  - 'const client = new SearchClient({ host: ''https://search.example.com'', apiKey: ''⟦{b32}⟧'' });'
  - 'private static final String HMAC_SECRET = "⟦{b48}⟧";'
  - 'var jwtKey = []byte("⟦{w40}⟧")'
  - 'define( ''DB_PASSWORD'', ''⟦h0neyBadger!⟧'' );'
  - 'SECRET_KEY = os.environ.get("DJANGO_SECRET_KEY", "⟦{b14}%{b11}^{b9}!{b13}⟧")'
  - |2-
    with smtplib.SMTP_SSL("smtp.example.com") as s:
        s.login("noreply@example.com", "⟦PostOwl_63⟧")
  - 'const secret = process.env.COOKIE_SECRET || ''⟦{h48}⟧'';'
  - 'r = requests.get(url, auth=("sync-bot", "⟦{b24}⟧"), timeout=10)'
  - |2-
    #define WIFI_SSID "greenhouse"
    #define WIFI_PASS "⟦tomatoes4all⟧"
  - 'const UPLOAD_TOKEN: &str = "⟦{w32}⟧";'
  - 'client.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue("Bearer", "⟦{w54}⟧");'
  - |2-
    -  config.api_secret = '⟦{h32}⟧'
    +  config.api_secret = ENV.fetch('SMS_API_SECRET')
  - |2-
    Key                  Value
    ---                  -----
    token                ⟦hvs.{b24}⟧
    token_duration       768h
    token_renewable      true
  - '2025-11-04T08:12:51.204Z 6 [Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ⟦{b5}>{b3};{b3}⟧'
  - |2-
        To access the server, copy and paste one of these URLs:
            http://localhost:8888/lab?token=⟦{h48}⟧
  - |2-
    Jenkins initial setup is required. An admin user has been created and a password generated.
    Please use the following password to proceed to installation:

    ⟦{h32}⟧
  - |2-
    $ git remote -v
    origin  https://tkim:⟦{b24}⟧@git.example.net/tkim/notes.git (fetch)
  - 'app       4127  0.3  1.2 812344 98120 ?  Sl  09:14  0:07 /usr/bin/exporter --db.user=monitor --db.password=⟦watchTower_8⟧'
  - |2-
    Password for the [elastic] user successfully reset.
    New value: ⟦{w20}⟧
  - |2-
    $ cat ~/.pgpass
    db.example.com:5432:*:analyst:⟦pivot-table-99⟧
  - |2-
    -----BEGIN OPENSSH PRIVATE KEY-----
    ⟦{b70}
    {b31}+{b38}
    {b52}/{b17}
    {b42}==⟧
    -----END OPENSSH PRIVATE KEY-----
  - 'Using generated security password: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  - |2-
    $ grep -rn SECRET deploy/
    deploy/prod.env:12:OAUTH_CLIENT_SECRET=⟦{w35}⟧
  - 'DEBUG settings: {''host'': ''imap.example.org'', ''user'': ''tickets'', ''passwd'': ''⟦Inb0xZero⟧'', ''ssl'': True}'
  - |2-
     id |  service  |             api_token
    ----+-----------+----------------------------------
      3 | warehouse | ⟦{b32}⟧
    (1 row)
  - 'echo ⟦ghp_{b36}⟧ | gh auth login --with-token'
  - 'the fine-grained one is ⟦github_pat_{b22}_{b59}⟧, read-only on the docs repo'
  - 'runner clones with ⟦glpat-{w20}⟧ until we set up deploy keys'
  - 'slack = WebClient("⟦xoxb-{d12}-{d13}-{b24}⟧")'
  - 'stripe.Key = "⟦sk_live_{b99}⟧"'
  - 'ANTHROPIC_API_KEY=⟦sk-ant-api03-{w93}AA⟧ python eval.py'
  - |2-
    AWS Access Key ID [None]: ⟦AKIA{u16}⟧
    AWS Secret Access Key [None]: ⟦{b40}⟧
    Default region name [None]: us-east-2
  - 'genai.configure(api_key=''⟦AIza{w35}⟧'')'
  - 'sgMail.setApiKey(''⟦SG.{w22}.{w43}⟧'');'
  - 'Created publish token ⟦npm_{b36}⟧'
  - 'huggingface_hub.login("⟦hf_{b34}⟧")'
  - 'curl https://bots.example.org/bot⟦{d10}:AA{w33}⟧/getUpdates'
  - 'why does the gateway reject this? ⟦eyJ{w33}.eyJ{w110}.{w43}⟧'
  - 'the staging db password is ⟦Rhubarb!Crumble7⟧, can you run the migration?'
  - 'log in as qa@example.com with password ⟦testpilot88⟧ and check that the cart page loads'
  - 'Here''s my API key: ⟦{b40}⟧ please put it in the env file'
  - 'use this token for the import ⟦{w44}⟧'
  - 'sudo pw is ⟦lemon7tree⟧ if you need it'
  - 'creds for the router are admin / ⟦Attic-Fan-404⟧'
  - 'I rotated the webhook secret, the new one is ⟦{h40}⟧. Update both workers.'
  - 'Change the admin password to "⟦Kayak.Sunday.3⟧" and restart the container.'
  - 'The passphrase for the deploy key is ''⟦seven geese on a roof⟧'''
  - 'ok try ⟦{b32}⟧ as the api key, the old one expired'
  - 'Remember that the backup archive is encrypted with the password ⟦{b20}⟧.'
  - 'das Passwort für den Testserver ist ⟦Brezel&Senf12⟧'
  - 'support sent over a new client secret (⟦{w38}⟧) but I still get invalid_client'
  - 'for the sandbox account the key they emailed me is ⟦{h32}⟧, go ahead and test with it'
harmless:
  - 'The password must be at least 12 characters long and must not contain the user name.'
  - 'the token is expired, can you add a refresh step before the upload?'
  - 'I forgot my password again, where is the reset form in this app?'
  - 'The API key is stored in the team vault under Payments / Production.'
  - 'Rotate the signing secret every 90 days; the runbook is in docs/ops/rotation.md.'
  - 'We use Bearer authentication for the public API and mutual TLS between services.'
  - 'the password is hashed with argon2id before it reaches the database'
  - 'Note: the primary key is tenant_id plus invoice_no, not the uuid column.'
  - 'can you make the password field show an eye icon that toggles visibility'
  - 'The secret to the faster build was turning off source maps.'
  - 'Access tokens last 15 minutes, refresh tokens 30 days.'
  - 'fix(auth): don''t log the Authorization header on retries'
  - 'Decision: passkeys first, password login stays as a fallback until Q3.'
  - 'Ask Priya for the staging credentials, I don''t have them.'
  - 'das Passwort wird beim ersten Start abgefragt'
  - 'curl -H "Authorization: Bearer $ACCESS_TOKEN" https://api.example.com/v1/profile'
  - 'curl -H ''X-API-Key: <your-api-key>'' https://api.example.org/v3/status'
  - |2-
            env:
              NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
  - 'DATABASE_URL=postgres://${DB_USER}:${DB_PASSWORD}@localhost:5432/${DB_NAME}'
  - |2-
    - name: DB_PASSWORD
      valueFrom:
        secretKeyRef:
          name: orders-db
          key: password
  - 'POSTGRES_PASSWORD_FILE: /run/secrets/pg_password'
  - 'password: "{{ vault_mysql_root_password }}"'
  - |2-
    # .env.example
    SMTP_USER=
    SMTP_PASSWORD=
    SMTP_PORT=587
  - 'OPENAI_API_KEY=your_key_here'
  - 'export VAULT_TOKEN="$(cat ~/.vault-token)"'
  - ': "${DEPLOY_TOKEN:?DEPLOY_TOKEN must be set}"'
  - 'echo "$REGISTRY_PASSWORD" | docker login registry.example.com -u ci --password-stdin'
  - '<password>${env.NEXUS_PASSWORD}</password>'
  - 'master_password = random_password.db.result'
  - '$cred = Get-Credential -UserName svc_backup -Message ''Enter the password'''
  - '$token = $env:SYSTEM_ACCESSTOKEN'
  - 'CREATE ROLE app LOGIN PASSWORD :''app_password'';'
  - '{"username": "string", "password": "string"}'
  - 'The URL has the form mysql://USER:PASSWORD@HOST:PORT/DATABASE'
  - 'apiKey: {{ .Values.search.apiKey | b64enc | quote }}'
  - |2-
    Logged in to git.example.com as rdiaz
      - Git operations protocol: ssh
      - Token: ********************
  - 'STRIPE_SECRET_KEY=op://Engineering/Stripe/secret-key'
  - 'sqlcmd -S localhost -U sa -P %SA_PASSWORD% -i schema.sql'
  - |2-
      + admin_password = (sensitive value)
      + admin_username = "ops"
  - '{"msg":"login attempt","body":"{\"user\":\"kai\",\"password\":\"[FILTERED]\"}"}'
  - |2-
    commit 99d80f3edee7befbc35ee72676606e8372774c57
    Author: Noor Haddad <noor@example.org>
    Date:   Tue Sep 9 14:02:11 2025 +0200

        Retry token refresh once
  - 'git cherry-pick 6aa641ef281733db0554ad6d1b8301bf8fa01d8e'
  - 'bcc3eb24c1386708155ceda20b4be2927ee52c217b2dbbaf6b2dd9fb1b0cb981  tool-2.8.1-linux-amd64.tar.gz'
  - |2-
    Digest: sha256:2fb17b702a1e7cbc0098b844899f50fa0cceb47d058cce2621034bde2fbc95c1
    Status: Downloaded newer image for redis:7-alpine
  - '"integrity": "sha512-2JiJF9y0uYAKLYAzG6lWQb7kXar9FUh4ZND1ZLNjp9vm2ITFEJvjMBebxEW0X8NSR9AYryf8HnNNgj2cMvQVWl=="'
  - 'X-Request-Id: f223c87c-e974-4ce4-a2e8-0de5f6ea4414'
  - 'ETag: "87b3d6cb1dd98a32ad65698850e29df7"'
  - 'Idempotency-Key: 41ccab46-7eca-4a75-85e2-2e13dc1e71db'
  - 'traceparent: 00-8ad2a2f53ecc5d138e6e2d460e3d5e5c-899874486492df6d-01'
  - '      - uses: actions/checkout@c4f78ca689e6b75b198b7acdec29a8813e5b6a52 # v4'
  - |2-
    [[package]]
    name = "jsonwebtoken"
    version = "9.3.0"
    checksum = "6bcb69100d3b8a19d28f914b27aafd3259f1a266b819d37ceec746c9dba042f4"
  - 'ED25519 key fingerprint is SHA256:mGUJseGndLv7k9Z7lejw0iS6v1iwImWv7DbCAetWjEY.'
  - |2-
    gpg --verify SHA256SUMS.sig
    gpg: using RSA key 63C288968924C0F7AE5940FCE593D85FB590C04D
  - 'UUID=27c61d8e-0b80-408d-bbbe-a01b4a0f6e72 /data ext4 defaults,noatime 0 2'
  - 'AZURE_TENANT_ID=6d375391-c761-4e0a-99fd-c9093e04d475'
  - 'example.com/platform/tokenbucket v1.4.2 h1:XGTgyLu5pPZzsUldSIkWUPueb5wh7BgXHrFmuTlEhLz='
  - 'the regression came in with 37d1a8fe30c1, the commit that touched the secret loader'
  - '{"_id": "0eed978fc1d6cf9843f89a44", "status": "shipped", "items": 3}'
  - 'Cache restored from key: Linux-node-ff891c85e2f6b5912fdcef90c417e1c7c5c3aa00b512bab296ee54a139d2c091'
  - |2-
    cache:
      key: gems-$CI_COMMIT_REF_SLUG
      paths:
        - vendor/ruby
  - 'cache_key = f"user:{user.id}:permissions:v3"'
  - 'redis-cli TTL ratelimit:login:user:48213'
  - '{"Key": "exports/2025/10/orders-0007.parquet", "Size": 4821337, "StorageClass": "STANDARD"}'
  - |2-
    tolerations:
      - key: dedicated
        operator: Equal
        value: gpu-workers
  - '<add key="PasswordResetMinutes" value="30" />'
  - |2-
    <key>CFBundleShortVersionString</key>
    <string>3.14.0</string>
  - '{rows.map(row => <Row key={row.id} {...row} />)}'
  - |2-
    partition_key = "customer_id"
    sort_key = "created_at"
  - 'const TOKEN_STORAGE_KEY = ''app.auth.token'';'
  - '{ "key": "ctrl+shift+t", "command": "workbench.action.tasks.test" }'
  - 'const token = req.headers.authorization?.split('' '')[1];'
  - 'password = getpass.getpass("Password: ")'
  - 'api_key = os.environ["WEATHER_API_KEY"]'
  - |2-
    if err := bcrypt.CompareHashAndPassword(user.PasswordHash, []byte(password)); err != nil {
        return ErrInvalidCredentials
    }
  - |2-
    interface Credentials {
      username: string;
      password: string;
      apiKey?: string;
    }
  - 'self.client_secret = client_secret'
  - 'headers["Authorization"] = f"Bearer {self.access_token}"'
  - 'pub struct Login { pub user: String, pub password: SecretString }'
  - 'String password = passwordEncoder.encode(request.getPassword());'
  - 'csrf_token = secrets.token_urlsafe(32)'
  - '<input type="password" name="password" autocomplete="current-password" required>'
  - 'UPDATE users SET password_hash = $1, reset_token = NULL WHERE id = $2;'
  - |2-
    CREATE TABLE api_keys (
      id bigserial PRIMARY KEY,
      token_digest char(64) NOT NULL,
      revoked_at timestamptz
    );
  - 'validates :password, length: { minimum: 12 }, confirmation: true'
  - 'await fetch(''/api/session'', { method: ''DELETE'', credentials: ''same-origin'' });'
  - 'public async Task<Order> LoadAsync(int id, CancellationToken token = default)'
  - |2-
    token = lexer.next_token()
    if token.kind == TokenKind.RPAREN:
        break
  - '$secure = ConvertTo-SecureString $plainText -AsPlainText -Force'
  - 'password: z.string().min(8).max(128),'
  - |2-
    if key.startswith(("ghp_", "github_pat_")):
        return "github"
  - 'FATAL:  password authentication failed for user "reporting"'
  - 'ERROR 1045 (28000): Access denied for user ''app''@''localhost'' (using password: YES)'
  - 'git@git.example.com: Permission denied (publickey,password).'
  - '{"error":"invalid_grant","error_description":"Token has been expired or revoked."}'
  - 'WWW-Authenticate: Bearer realm="api", error="invalid_token"'
  - 'SyntaxError: Unexpected token ''<'', "<!DOCTYPE "... is not valid JSON'
  - 'KeyError: ''STRIPE_WEBHOOK_SECRET'''
  - 'Error from server (NotFound): secrets "ingress-tls-2025" not found'
  - 'sudo: a password is required'
  - 'failed to fetch oauth token: unexpected status: 403 Forbidden'
  - 'ERROR: duplicate key value violates unique constraint "users_email_key"'
  - 'mysql: [Warning] Using a password on the command line interface can be insecure.'
  - 'Enter passphrase for key ''/home/sam/.ssh/id_ed25519'':'
  - |2-
    PasswordAuthentication no
    PermitRootLogin prohibit-password
    PubkeyAuthentication yes
  - '{"usage": {"input_tokens": 18422, "output_tokens": 903}, "max_tokens": 4096}'
  - |2-
    ACCESS_TOKEN_TTL=900
    PASSWORD_MIN_LENGTH=12
    TOKEN_ISSUER=https://id.example.com
  - |2-
    permissions:
      contents: read
      id-token: write
  - |2-
    tls:
      - hosts: [shop.example.com]
        secretName: shop-example-com-tls
  - 'ssl_certificate_key /etc/ssl/private/www.example.org.key;'
  - '"token_endpoint": "https://login.example.net/oauth2/v2/token",'
  - 'aws secretsmanager get-secret-value --secret-id prod/billing/db --query SecretString'
  - 'openssl rand -hex 32 > jwt_secret.txt'
  - |2-
      --password TEXT   Password for the admin account
      --token TOKEN     Personal access token
      --help            Show this message and exit.
  - 'mysql -u root -p inventory_2024'
  - 'tokenizer = AutoTokenizer.from_pretrained("bert-base-uncased", pad_token="[PAD]")'
  - '{"forgotPassword": "Forgot your password?", "passwordMismatch": "The passwords do not match"}'
  - 'tests/auth/test_password_reset.py::test_token_is_single_use PASSED [ 42%]'
  - |2-
    NAME               TYPE     DATA   AGE
    db-credentials     Opaque   2      41d
    mailer-api-token   Opaque   1      6h12m
  - |2-
    PWD=/home/mira/src/storefront
    SSH_AUTH_SOCK=/run/user/1000/keyring/ssh
  - 'password_encryption = scram-sha-256'
  - 'git rebase -i --autosquash origin/main'
  - 'git log --since=''2 weeks ago'' --pretty=format:''%h %an %s'' -- src/billing'
  - 'docker run --rm -p 8080:80 -v "$PWD/site:/usr/share/nginx/html:ro" nginx:1.27'
  - 'mkdir -p build/reports && cp -a coverage/. build/reports/'
  - 'ssh -p 2222 -L 5433:localhost:5432 ops@bastion.example.com'
  - 'kubectl -n checkout rollout status deployment/cart --timeout=120s'
  - 'find . -name ''*.orig'' -mtime +7 -print'
  - 'rg -n ''TODO|FIXME'' --glob ''!vendor'' | wc -l'
  - 'pnpm --filter @acme/web run build'
  - 'uv run pytest -x -q -k ''not slow'' --maxfail=2'
  - 'cargo clippy --all-targets -- -D warnings'
  - 'go test -race -count=1 ./internal/...'
  - 'rsync -avz --delete public/ www@static.example.net:/srv/www/'
  - 'tar -czf logs-2025-10-18.tgz --exclude=''*.tmp'' var/log'
  - 'ffmpeg -i talk.mov -vf scale=1280:-2 -c:v libx264 -crf 23 talk.mp4'
  - 'curl -fsSL -H ''Accept: application/json'' ''https://api.example.com/v1/cities?page=2&per_page=50'''
  - 'psql -h localhost -p 5432 -U postgres -d shop -c ''VACUUM ANALYZE orders'''
  - 'journalctl -u nginx --since ''10 min ago'' --no-pager'
  - 'terraform plan -var-file=envs/staging.tfvars -out=staging.plan'
  - 'jq -r ''.items[] | [.sku, .qty] | @tsv'' stock.json'
  - 'docker compose exec -u 1000:1000 web bin/rails db:migrate'
  - 'cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=RelWithDebInfo'
  - './gradlew :app:assembleDebug --stacktrace'
  - 'sed -i ''s/timeout: 30/timeout: 60/'' config/worker.yml'
  - 'export PATH="$HOME/.local/bin:$PATH"'
  - |2-
    PORT="${PORT:-3000}"
    WORKERS="${WORKERS:-4}"
  - |2-
    for f in img/*.png; do
      cwebp -q 80 "$f" -o "${f%.png}.webp"
    done
  - 'Get-ChildItem -Path C:\Logs -Filter *.log -Recurse | Sort-Object Length -Descending | Select-Object -First 10'
  - |2-
    $ErrorActionPreference = 'Stop'
    $env:DOTNET_ENVIRONMENT = 'Development'
  - 'Test-NetConnection -ComputerName files.example.org -Port 445'
  - |2-
    On branch feature/csv-export
    Changes not staged for commit:
      modified:   src/export/writer.ts
  - |2-
     src/cart/total.py | 18 ++++++++++--------
     1 file changed, 10 insertions(+), 8 deletions(-)
  - 'CONFLICT (content): Merge conflict in package-lock.json'
  - '======== 412 passed, 3 skipped, 1 warning in 28.41s ========'
  - 'added 684 packages, and audited 685 packages in 14s'
  - |2-
    dist/assets/index-Bk3x9QzT.js   214.62 kB │ gzip: 68.10 kB
    ✓ built in 3.92s
  - |2-
    NAME                    READY   STATUS    RESTARTS   AGE
    cart-7c9f6d5b84-x2lqp   1/1     Running   0          3h
  - |2-
    Filesystem      Size  Used Avail Use% Mounted on
    /dev/nvme0n1p2  468G  391G   54G  88% /
  - |2-
    -rw-r--r-- 1 ivo staff  18204 Oct  2 11:37 CHANGELOG.md
    drwxr-xr-x 9 ivo staff    288 Oct  2 11:40 src
  - |2-
    Traceback (most recent call last):
      File "report.py", line 58, in <module>
        mean = total / count
    ZeroDivisionError: division by zero
  - 'error[E0502]: cannot borrow `queue` as mutable because it is also borrowed as immutable'
  - 'src/pages/Home.tsx(41,7): error TS2322: Type ''number'' is not assignable to type ''string''.'
  - 'panic: runtime error: index out of range [5] with length 5'
  - 'Error: listen EADDRINUSE: address already in use :::5173'
  - |2-
    HTTP/2 200
    content-type: text/html; charset=utf-8
    cache-control: public, max-age=600
    vary: Accept-Encoding
  - 'localhost - - [18/Oct/2025:09:31:07 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.30"'
  - 'Plan: 4 to add, 1 to change, 0 to destroy.'
  - 'Seq Scan on events  (cost=0.00..18334.00 rows=1000000 width=44) (actual time=0.012..96.310 rows=1000000 loops=1)'
  - |2-
    ● worker.service - Queue worker
         Active: active (running) since Mon 2025-10-13 07:02:44 UTC; 5 days ago
       Main PID: 1184 (node)
  - |2-
    [INFO] BUILD SUCCESS
    [INFO] Total time:  01:12 min
  - 'Successfully installed anyio-4.6.2 httpcore-1.0.6 httpx-0.27.2'
  - 'BenchmarkParseLine-12    2841903    418.6 ns/op    96 B/op    3 allocs/op'
  - 'Epoch 7/20 - loss: 0.3182 - val_loss: 0.3544 - lr: 3.0e-04'
  - 'time=2025-10-18T10:04:12Z level=info msg="batch finished" rows=5000 duration=1.8s'
  - |2-
    Caused by: java.net.SocketTimeoutException: Read timed out
        at com.example.sync.FeedClient.fetch(FeedClient.java:112)
  - |2-
    PLAY RECAP
    web1.example.com : ok=14 changed=2 unreachable=0 failed=0
  - 'Applying catalog.0042_product_weight_grams... OK'
  - |2-
    #9 [build 4/6] RUN npm ci
    #9 CACHED
  - |2-
    Requests/sec:   9412.37
    Transfer/sec:      3.11MB
  - |2-
    Status   Name       DisplayName
    ------   ----       -----------
    Running  Spooler    Print Spooler
  - |2-
    services:
      web:
        build: .
        ports: ["8000:8000"]
        depends_on: [db]
  - |2-
    resources:
      requests:
        cpu: 250m
        memory: 512Mi
  - |2-
    - name: FEATURE_NEW_CHECKOUT
      value: "true"
  - |2-
    strategy:
      matrix:
        python-version: ["3.11", "3.12", "3.13"]
  - '{"compilerOptions": {"target": "ES2022", "strict": true, "moduleResolution": "bundler"}}'
  - '{"type":"message","data":"{\"room\":\"lobby\",\"text\":\"see you at 3\"}"}'
  - |2-
    {
      "name": "AWS_REGION",
      "value": "ap-southeast-2"
    }
  - |2-
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.4</version>
    </dependency>
  - '<PropertyGroup><TargetFramework>net8.0</TargetFramework><Nullable>enable</Nullable></PropertyGroup>'
  - '<path d="M12 2C6.48 2 2 6.48 2 12s4.48 10 10 10" fill="#1f6feb"/>'
  - 'SELECT date_trunc(''week'', created_at) AS wk, count(*) FROM orders GROUP BY 1 ORDER BY 1;'
  - 'CREATE INDEX CONCURRENTLY idx_shipments_eta ON shipments (eta) WHERE delivered_at IS NULL;'
  - 'INSERT INTO countries (code, name) VALUES (''PT'', ''Portugal''), (''KE'', ''Kenya'');'
  - |2-
    [tool.ruff]
    line-length = 100
    target-version = "py312"
  - |2-
    [user]
        name = Elin Berg
        email = elin@example.net
  - |2-
    NODE_ENV=development
    REDIS_URL=redis://localhost:6379/0
    LOG_FORMAT=pretty
  - 'jdbc:postgresql://db.example.org:5432/warehouse?sslmode=require&ApplicationName=loader'
  - 'Server=localhost;Database=Catalog;Trusted_Connection=True;'
  - |2-
    location /api/ {
        proxy_pass http://localhost:4000;
        proxy_read_timeout 60s;
    }
  - |2-
    FROM python:3.12-slim
    WORKDIR /app
    COPY . .
    CMD ["python", "-m", "server"]
  - '15 3 * * 1-5 /usr/local/bin/refresh-views >> /var/log/refresh.log 2>&1'
  - |2-
    def chunks(items, size):
        for i in range(0, len(items), size):
            yield items[i:i + size]
  - 'const [isOpen, setIsOpen] = useState(false);'
  - |2-
    ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
    defer cancel()
  - 'let total: u64 = entries.iter().map(|e| e.size).sum();'
  - '.card { display: grid; grid-template-columns: 64px 1fr; gap: 0.75rem; }'
  - 'df = df.dropna(subset=["price"]).groupby("region", as_index=False)["price"].median()'
  - 'const SLUG = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;'
  - |2-
    @@ -22,7 +22,7 @@
    -    retries = 3
    +    retries = 5
  - 'git remote add upstream ssh://git@git.example.org:2222/tools/formatter.git'
  - 'can you split this 600-line component into smaller ones without changing behaviour?'
  - 'why is the second test flaky on CI but never locally'
  - 'Add a --dry-run flag to the import script and print what would change.'
  - 'revert that last edit, I liked the table better'
  - 'The footer overlaps the cookie banner on iPhone SE, see screenshot_2025-10-17_at_14.22.png'
  - 'please bump the version to 2.7.0-rc.1 and write the changelog entry'
  - 'Use snake_case for column names and plural table names.'
  - 'Dates are stored in UTC and converted only in the view layer.'
  - 'The nightly export runs at 02:30 and takes about 40 minutes.'
  - 'We chose SQLite over Postgres for the desktop build because it needs no server.'
  - 'TODO: remove the compatibility shim once every client is on 5.x (PLAT-2291).'
  - 'Root cause: the consumer committed offsets before the batch was written.'
  - 'Run make proto after editing anything in api/; the generated files are checked in.'
  - 'Staging is at https://staging.example.com and redeploys on every merge to main.'
  - 'p95 latency fell from 840 ms to 210 ms after batching the lookups.'
  - 'Marta prefers small pull requests with one reviewer.'
  - 'what''s the difference between useMemo and useCallback here?'
  - 'make all tests pass first, then we can talk about the refactor'
  - 'The legacy importer expects ISO-8859-1 and semicolons as separators.'
  - 'peux-tu ajouter des tests pour le calcul de la TVA ?'
  - 'ビルドが遅いので、原因を調べてください。'
  - |2-
    ### Fixed
    - CSV export keeps leading zeros in postal codes
    - The sidebar no longer jumps on resize
  - |2-
    Next steps:
    1. Backfill the currency column
    2. Add the NOT NULL constraint
    3. Drop the old view
  - 'feat(search): rank exact title matches above body matches'
  - 'Thumbnails go to /var/lib/gallery/thumbs/256x256 and are safe to delete.'
  - 'The scale on COM4 talks at 9600 baud, 8N1, and ends each line with CR.'
  - 'See https://docs.example.org/guides/migrating-to-v4#renamed-options for the full list.'
  - 'I''m on macOS 15.1 with Node 22.11.0 and the watcher uses 100% CPU'
  - 'Don''t touch AbstractInvoiceLineItemFactoryProvider, another team is replacing it.'
  - 'Customer order A7K2-99310 was charged twice; find out which job retried.'
  - 'Feature flag checkout_v2_enabled is on for 10% of EU traffic.'
  - 'looks good, squash it and open a draft PR'
  - 'Images over 5 MB should be rejected with a 413 and a readable message.'
  - 'The map tiles use EPSG:3857, but the uploaded tracks are in EPSG:4326.'
  - 'Summarise what we changed today in three bullet points.'
  - 'The integration tests need Docker running and about 4 GB of free memory.'
  - 'can we drop lodash and use the built-in array methods instead?'
  - 'Release branches are cut on Tuesdays and named release/YYYY.WW.'
  - 'The PDF renderer falls back to DejaVu Sans when a glyph is missing.'
  - 'move the date helpers into src/lib/time.ts and update the imports'
