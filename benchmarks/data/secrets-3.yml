# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was adjusted after its errors on this set were read.
secret:
  # HTTP headers
  - |-
    > GET /v2/invoices?limit=20 HTTP/2
    > host: billing.example.com
    > authorization: Bearer ⟦{b48}⟧
    > accept: */*
  - 'curl -sS -H "X-Api-Key: ⟦{b32}⟧" https://rates.example.com/v1/latest | jq .eur'
  - 'Proxy-Authorization: Basic ⟦{w36}⟧'
  - |-
    curl --header 'PRIVATE-TOKEN: ⟦{b20}⟧' https://git.example.com/api/v4/projects/88/pipelines
  - 'http POST :8000/api/orders/ "Authorization:Token ⟦{h40}⟧" sku=A113 qty:=2'
  - |-
    POST /vision/v3.2/analyze HTTP/1.1
    Content-Type: application/json
    Ocp-Apim-Subscription-Key: ⟦{h32}⟧
  - |-
    DEBUG:client:request headers: {'User-Agent': 'python-requests/2.32.3', 'x-auth-token': '⟦{b40}⟧', 'Accept': '*/*'}
  - 'HTTP_X_HASURA_ADMIN_SECRET=⟦{b28}⟧'
  - 'grpcurl -H "authorization: bearer ⟦{b44}⟧" ledger.example.com:443 ledger.v1.Ledger/ListAccounts'
  - |-
    location /search/ {
        proxy_pass http://search_backend/;
        proxy_set_header Authorization "ApiKey ⟦{w58}==⟧";
    }
  - '2025-03-11 09:14:02.771 8123-8190 okhttp.OkHttpClient I  X-Access-Token: ⟦{b36}⟧'
  - 'curl -X POST https://metrics.example.com/api/v2/series -H "DD-API-KEY: ⟦{h32}⟧" -d @series.json'
  - 'level=debug msg="outgoing request" headers="map[Accept:[application/json] Authorization:[Bearer ⟦{b40}⟧]]"'
  - 'AUTHORIZATION: Splunk ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  # Cookies
  - |-
    HTTP/1.1 302 Found
    Location: /dashboard/
    Set-Cookie: sessionid=⟦{b32}⟧; HttpOnly; Max-Age=1209600; Path=/; SameSite=Lax
  - 'Cookie: lang=en-GB; JSESSIONID=⟦{h32}⟧; theme=dark'
  - |-
    curl -b 'grafana_session=⟦{h32}⟧' https://dash.example.com/api/search
  - '< set-cookie: connect.sid=⟦s%3A{b32}.{b43}⟧; Path=/; HttpOnly'
  - "# Netscape HTTP Cookie File\n#HttpOnly_shop.example.com\tFALSE\t/\tTRUE\t0\tPHPSESSID\t⟦{h26}⟧"
  - |-
    await context.addCookies([{ name: 'auth_token', value: '⟦{h40}⟧', domain: 'app.example.com', path: '/' }]);
  # URLs and connection strings
  - 'DATABASE_URL=postgres://orders_rw:⟦{b24}⟧@pg-main.example.net:5432/orders?sslmode=require'
  - 'mongosh "mongodb+srv://reporting:⟦Tundra%40Fox81⟧@cluster0.example.net/events?retryWrites=true"'
  - '[2025-02-04 10:02:17,113: ERROR/MainProcess] cannot reach redis://:⟦{b30}⟧@cache-01:6379/2, retrying in 4s'
  - 'broker_url = "amqps://worker:⟦carrotcake77⟧@mq.example.com:5671/jobs"'
  - 'jdbc:sqlserver://sql02.example.com:1433;databaseName=Payroll;user=etl;password=⟦Gr4nite!Peak⟧;encrypt=true'
  - 'Server=tcp:crm.example.net,1433;Database=crm;Uid=crm_app;Pwd=⟦{b18}⟧;Connection Timeout=30;'
  - 'DefaultEndpointsProtocol=https;AccountName=acmeexports;AccountKey=⟦{w86}==⟧;EndpointSuffix=core.windows.net'
  - |-
    $ git remote -v
    origin  https://oauth2:⟦glpat-{b20}⟧@git.example.com/platform/api.git (fetch)
  - 'pip install --extra-index-url https://ci-reader:⟦{b32}⟧@pypi.example.com/simple acme-core==4.2.0'
  - '198.51.100.23 - - [14/Jan/2025:08:31:55 +0000] "GET /v1/geocode?q=Leeds&api_key=⟦{h32}⟧&format=json HTTP/1.1" 200 812'
  - 'azcopy copy dump.parquet "https://acmeexports.blob.core.windows.net/raw/dump.parquet?sv=2022-11-02&sp=cw&se=2026-01-01&sig=⟦{b43}%3D⟧"'
  - 'psql "host=warehouse.example.com port=5439 dbname=dw user=looker password=⟦Pelican5Harbor⟧ sslmode=require"'
  - 'db, err := sql.Open("mysql", "inventory:⟦sh3lfLife!⟧@tcp(db:3306)/inventory?parseTime=true")'
  - 'export https_proxy=http://mlindgren:⟦Vinter2024⟧@proxy.example.com:3128'
  - 'Endpoint=sb://acme-events.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=⟦{w43}=⟧'
  - 'Redirected to acmeapp://callback#access_token=⟦{b52}⟧&token_type=bearer&expires_in=3600'
  - 'sqlplus billing/⟦Otter_4412⟧@//ora1.example.com:1521/BILLPDB @month_end.sql'
  - 'lftp sftp://partnerdrop:⟦blueKettle9⟧@files.example.org -e "mirror outbound; quit"'
  - 'Reset link from the mail log: https://app.example.com/account/reset?token=⟦{h64}⟧'
  - 'cache.example.net:6380,password=⟦{w43}=⟧,ssl=True,abortConnect=False'
  # YAML
  - |-
    services:
      db:
        image: postgres:16
        environment:
          POSTGRES_USER: shop
          POSTGRES_PASSWORD: ⟦marmalade-skies-19⟧
  - |-
    environment:
      - MINIO_ROOT_USER=storageadmin
      - MINIO_ROOT_PASSWORD=⟦{b22}⟧
  - |-
    analytics:
      outputs:
        prod:
          type: postgres
          user: dbt_runner
          pass: "⟦Lant3rn&Moth⟧"
          threads: 8
  - |-
    production:
      secret_key_base: ⟦{h128}⟧
  - |-
    ansible_user: deploy
    ansible_become_pass: '⟦t0astedWalnut⟧'
  - |-
    - job_name: gateway
      authorization:
        type: Bearer
        credentials: ⟦{b40}⟧
  - |-
    grafana:
      adminUser: admin
      adminPassword: ⟦Quokka#2291⟧ # rotate after the demo
  - |-
    receivers:
      - name: oncall
        pagerduty_configs:
          - routing_key: ⟦{h32}⟧
  - 'smtp: {host: mail.example.com, port: 587, user: alerts, password: ⟦{b16}⟧}'
  - |-
    oidc:
      client-id: portal
      client-secret: >-
        ⟦{b48}⟧
  - |-
    github.com:
        user: tmarwick
        oauth_token: ⟦gho_{b36}⟧
        git_protocol: https
  - |-
    @@ -12,3 +12,3 @@ mailer:
       username: postmaster
    -  password: ${MAIL_PASSWORD}
    +  password: ⟦dr1zzle.Canyon⟧
  # JSON
  - '{"access_token":"⟦{b64}⟧","token_type":"Bearer","expires_in":86399,"scope":"read:orders"}'
  - |-
    {
      "auths": {
        "registry.example.com": {
          "auth": "⟦{w44}⟧"
        }
      }
    }
  - |-
    {
        "Name": "prod/orders/db",
        "SecretString": "{\"username\":\"orders\",\"password\":\"⟦{b26}⟧\",\"port\":5432}",
        "VersionStages": ["AWSCURRENT"]
    }
  - '{"level":"info","path":"/login","body":"{\"email\":\"ines@example.com\",\"password\":\"⟦Lisboa!1988⟧\"}","status":200}'
  - |-
    {
      "displayName": "sp-deploy-staging",
      "password": "⟦{b3}8Q~{b34}⟧",
      "tenant": "acme.example.com"
    }
  - |-
    "Jwt": {
      "Issuer": "https://id.example.com",
      "SigningKey": "⟦{b64}⟧"
    }
  - |-
    curl -X POST localhost:3000/api/session -H 'content-type: application/json' -d '{"user":"qa_lead","passwd":"⟦pinkGiraffe4⟧"}'
  - 'curl -d "{\"client_id\":\"sync\",\"client_secret\":\"⟦{b40}⟧\"}" https://id.example.com/oauth/token'
  - |-
    "AccessKey": {
        "UserName": "backup-writer",
        "Status": "Active",
        "SecretAccessKey": "⟦{w40}⟧"
    }
  - '{"type":"authorized_user","quota_project_id":"acme-data","refresh_token":"⟦1//0g{b90}⟧"}'
  - '{"name":"orders-cdc","config":{"database.hostname":"pg","database.user":"debezium","database.password":"⟦walLevel_L0gical⟧"}}'
  - '{"type":"service_account","private_key":"⟦-----BEGIN PRIVATE KEY-----\n{w64}\n{w64}\n{w64}\n-----END PRIVATE KEY-----⟧\n"}'
  - '{"mcpServers":{"tracker":{"command":"npx","env":{"TRACKER_API_TOKEN":"⟦{b36}⟧"}}}}'
  # XML
  - |-
    <server>
      <id>acme-releases</id>
      <username>deployer</username>
      <password>⟦Hazel*Nut305⟧</password>
    </server>
  - '<add key="PaymentGatewayApiKey" value="⟦{b32}⟧" />'
  - '<user username="manager" password="⟦c4tal1naBay⟧" roles="manager-gui,manager-script"/>'
  - |-
    <property>
      <name>javax.jdo.option.ConnectionPassword</name>
      <value>⟦beeKeeper_62⟧</value>
    </property>
  - '<string name="chat_api_secret" translatable="false">⟦{h40}⟧</string>'
  - |-
    <key>ClientSecret</key>
    <string>⟦{b32}⟧</string>
  - |-
    <wsse:UsernameToken>
      <wsse:Username>freight_ws</wsse:Username>
      <wsse:Password Type="PasswordText">⟦Cargo$hip88⟧</wsse:Password>
    </wsse:UsernameToken>
  - '<add name="Main" connectionString="Data Source=sql01;Initial Catalog=Hr;User ID=hrweb;Password=⟦{b14}⟧" providerName="System.Data.SqlClient" />'
  - '<property name="password" value="⟦mossyRock21⟧"/>'
  # SQL
  - |-
    CREATE ROLE metabase WITH LOGIN PASSWORD '⟦{b24}⟧' CONNECTION LIMIT 10;
  - |-
    mysql> ALTER USER 'wp'@'%' IDENTIFIED WITH caching_sha2_password BY '⟦Tr0mbone!Sale⟧';
    Query OK, 0 rows affected (0.01 sec)
  - |-
    CREATE LOGIN ssrs_reader WITH PASSWORD = N'⟦Winter#Ledger7⟧', CHECK_POLICY = ON;
  - 'create user stage_loader identified by ⟦Falcon_9931⟧ default tablespace users;'
  - |-
    CREATE USER MAPPING FOR analyst SERVER legacy_pg
      OPTIONS (user 'ro', password '⟦oldbarnowl⟧');
  - |-
    CREATE STAGE raw_events URL='s3://acme-raw/events/'
      CREDENTIALS=(AWS_KEY_ID='⟦AKIA{u16}⟧' AWS_SECRET_KEY='⟦{w40}⟧');
  - |-
    UPDATE integrations SET api_token = '⟦{h40}⟧' WHERE tenant_id = 412;
  - |-
    INSERT INTO sftp_accounts (username, password) VALUES ('northwind', '⟦Gale4Force!⟧');
  - |-
    -[ RECORD 1 ]--+-----------------
    id             | 17
    provider       | shipping
    webhook_secret | ⟦{b32}⟧
  # TOML, INI, properties, .env
  - |-
    [staging]
    aws_access_key_id = ⟦AKIA{u16}⟧
    aws_secret_access_key = ⟦{w40}⟧
    region = eu-west-1
  - |-
    [client]
    user=backup
    password=⟦nightOwl_0300⟧
  - |-
    spring.datasource.username=claims
    spring.datasource.password=⟦Cl@ims-Pr0d-24⟧
    spring.jpa.open-in-view=false
  - |-
    storeFile=../upload.jks
    keyAlias=upload
    storePassword=⟦robotPancake12⟧
  - '//npm.example.com/:_authToken=⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  - |-
    [registries.acme]
    token = "⟦cio{b32}⟧"
  - |-
    APP_ENV=production
    APP_KEY=⟦base64:{w43}=⟧
    APP_DEBUG=false
  - 'sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username="ingest" password="⟦{b28}⟧";'
  - |-
    [core]
    executor = CeleryExecutor
    fernet_key = ⟦{b43}=⟧
  - |-
    [Interface]
    Address = 10.44.0.7/32
    PrivateKey = ⟦{w43}=⟧
  - |-
    maxmemory 2gb
    requirepass ⟦{b32}⟧
  - 'machine artifacts.example.com login buildbot password ⟦{b26}⟧'
  - |-
    $ cat ~/.pgpass
    replica.example.com:5432:*:readonly:⟦fernGully55⟧
  - |-
    SMTP_USER=noreply@example.com
    SMTP_PASS="⟦wqzt hkrm pdva xnle⟧"
  - './deploy/.env.staging:14:NEXTAUTH_SECRET=⟦{w43}=⟧'
  - |-
    network={
        ssid="Warehouse-Scanners"
        psk="⟦forklift parade 2023⟧"
    }
  - '# old one, still valid until Friday: DB_PW=⟦Saffron!Rice3⟧'
  - |-
    [acme]
    access_key = ⟦{u20}⟧
    endpoint = objects.example.com
    secret_key = ⟦{w40}⟧
  # Shell
  - ': "${DB_PASSWORD:=⟦copperKettle8⟧}"'
  - 'API_TOKEN="${API_TOKEN:-⟦{h40}⟧}"'
  - 'PGPASSWORD=⟦Yarrow-7-Field⟧ pg_dump -h db.example.com -U app -Fc app > app.dump'
  - |-
    echo 'export WAREHOUSE_TOKEN=⟦{b38}⟧' >> ~/.zshrc
  - 'set -gx RESTIC_PASSWORD ⟦gravel-onion-trumpet-wide⟧'
  - |-
    echo 'deploy:⟦Sunfl0wer!Rd⟧' | sudo chpasswd
  - 'echo "⟦{b36}⟧" | docker login registry.example.com -u ci --password-stdin'
  - 'SONAR_TOKEN ?= ⟦{h40}⟧'
  - |-
    FROM node:22-slim
    ENV SESSION_SECRET ⟦{b40}⟧
    WORKDIR /app
  # CLI flags
  - |-
    mysqldump -h 10.2.0.14 -u root -p'⟦D0lph1n$wim⟧' --single-transaction shop > shop.sql
  - 'mysql -uapp -p⟦kiwiFruit42⟧ -e "show processlist"'
  - 'redis-cli -h cache.example.com -a ⟦{b24}⟧ info memory'
  - 'curl -u jenkins-bot:⟦11{h32}⟧ -X POST https://ci.example.com/job/nightly/build'
  - |-
    sshpass -p '⟦raspberryJam3⟧' ssh pi@kiosk-04.example.com uptime
  - |-
    sqlcmd -S localhost -U sa -P '⟦Str0ng!Badger⟧' -Q "SELECT name FROM sys.databases"
  - 'keytool -list -v -keystore release.jks -alias app -storepass ⟦mangoLassi19⟧'
  - 'openssl pkcs12 -export -in dist.pem -inkey dist.key -out dist.p12 -passout pass:⟦Orchard22b⟧'
  - 'xcrun notarytool submit Acme.zip --apple-id builds@example.com --password ⟦kqtd-wmzr-hbxa-plve⟧ --wait'
  - 'ldapsearch -x -H ldaps://ldap.example.com -D "cn=sync,dc=example,dc=com" -w ⟦Dir3ct0ryWalk⟧ "(uid=jo)"'
  - 'kubeadm join 10.0.4.10:6443 --token ⟦{h6}.{h16}⟧ --node-name worker-3'
  - 'az login --service-principal -u "$APP_ID" -p ⟦{b40}⟧ --tenant "$TENANT"'
  - 'helm upgrade --install cache bitnami/redis --set auth.password=⟦{b20}⟧,replica.replicaCount=2'
  - 'gh secret set DEPLOY_TOKEN --body "⟦{b40}⟧" --repo acme/web'
  - 'aws ssm put-parameter --name /prod/api/db-password --type SecureString --value "⟦Thistle^Down40⟧"'
  - 'rabbitmqctl add_user notifier ⟦hopHop_2718⟧'
  - 'apksigner sign --ks release.jks --ks-pass pass:⟦greenDroid!5⟧ app-release.apk'
  - 'app      21877  1.2  4.1 java -Xmx2g -Djavax.net.ssl.keyStorePassword=⟦{b16}⟧ -jar gateway.jar'
  - 'dotnet nuget push Acme.Core.2.1.0.nupkg --api-key ⟦oy2{b43}⟧ --source nuget.org'
  - 'security unlock-keychain -p ⟦macMiniRack2⟧ build.keychain'
  - 'mongorestore --host mongo1 --username admin --password=⟦Leafy.Green.90⟧ --authenticationDatabase admin dump/'
  # Name/value pairs
  - |-
    env:
      - name: DB_PASSWORD
        value: "⟦Ripple&Stone6⟧"
      - name: DB_POOL
        value: "20"
  - |-
    {
      "name": "PARTNER_API_KEY",
      "value": "⟦{b32}⟧"
    }
  - |-
    - key: JWT_SECRET
      value: ⟦{h64}⟧
  - |-
    {
      "ParameterKey": "MasterUserPassword",
      "ParameterValue": "⟦auroraBorealis71⟧"
    }
  - |-
    Username:
    ops-admin
    Password:
    ⟦Vb7!cobbleStreet⟧
  - |-
    ====== Data ======
    Key         Value
    ---         -----
    password    ⟦{b24}⟧
    username    reporting
  - |-
    variable "db_password" {
      type    = string
      default = "⟦Terra!Cotta58⟧"
    }
  - |-
    name,username,password
    staging-sftp,acme_upload,⟦Pebble_Beach07⟧
  # Kubernetes
  - |-
    apiVersion: v1
    kind: Secret
    metadata:
      name: orders-db
    data:
      password: ⟦{w24}⟧
  - |-
    kind: Secret
    metadata:
      name: mailer
    stringData:
      smtp-password: ⟦postmanRings2x⟧
  - 'kubectl -n payments create secret generic psp --from-literal=api-key=⟦{b36}⟧'
  - |-
    users:
    - name: ci-deployer
      user:
        token: ⟦eyJhbGciOiJSUzI1NiJ9.eyJ{b110}.{b86}⟧
  - |2-
        Environment:
          LOG_LEVEL:          info
          ELASTIC_PASSWORD:   ⟦{b20}⟧
          ELASTIC_HOST:       es-http
  - |-
    $ kubectl -n argocd get secret argocd-initial-admin-secret -o jsonpath='{.data.password}' | base64 -d
    ⟦{b16}⟧
  - '    client-key-data: ⟦LS0tLS1CRUdJTi{w160}⟧'
  - 'kubectl create secret docker-registry regcred --docker-server=registry.example.com --docker-username=puller --docker-password=⟦{b28}⟧'
  # CI logs
  - |-
    + export CODECOV_TOKEN=⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
    + ./codecov -f coverage.xml
  - |-
    2025-04-08T12:41:07.1180342Z env:
    2025-04-08T12:41:07.1180911Z   MATCH_PASSWORD: ⟦certsAndCider6⟧
    2025-04-08T12:41:07.1181204Z   LANG: en_US.UTF-8
  - |-
    Step 4/11 : ARG NPM_TOKEN=⟦npm_{b36}⟧
     ---> Running in 5d1c0a7e93b2
  - |-
    [Pipeline] sh
    + docker login -u jenkins -p ⟦Harb0rMaster!⟧ harbor.example.com
    WARNING! Using --password via the CLI is insecure. Use --password-stdin.
  - '2025-01-20T07:15:33.402911Z 6 [Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ⟦q;Tk4r#zW8eu⟧'
  - |-
    Jenkins initial setup is required. An admin user has been created and a password generated.
    Please use the following password to proceed to installation:

    ⟦{h32}⟧
  - |-
    Unseal Key 1: ⟦{w44}⟧

    Initial Root Token: ⟦hvs.{b24}⟧
  - '[I 2025-05-02 14:20:11.906 ServerApp] http://localhost:8888/lab?token=⟦{h48}⟧'
  # PowerShell and Windows
  - '$pw = ConvertTo-SecureString "⟦Autumn!Leaves25⟧" -AsPlainText -Force'
  - |-
    $env:AZURE_DEVOPS_EXT_PAT = '⟦{b52}⟧'
  - |-
    Invoke-RestMethod -Uri $uri -Headers @{ 'x-functions-key' = '⟦{b54}==⟧' } -Method Post
  - 'net use Z: \\files01\finance /user:CORP\svc_scan ⟦Sc@nner2024⟧ /persistent:yes'
  - |-
    Invoke-Sqlcmd -ServerInstance sql03 -Username deploy -Password '⟦N0rthern^Star⟧' -InputFile .\migrate.sql
  - '[Environment]::SetEnvironmentVariable("OCTOPUS_API_KEY", "⟦API-{u30}⟧", "User")'
  - 'setx REPORTS_DB_PASSWORD "⟦tealCanoe_14⟧"'
  # Source code
  - 'conn = psycopg2.connect(host="dw.example.com", user="etl", password="⟦Sn0wMelt_spring⟧", dbname="dw")'
  - |-
    const token = jwt.sign({ sub: user.id }, '⟦{b40}⟧', { expiresIn: '12h' });
  - 'private static final String CLIENT_SECRET = "⟦{b32}⟧";'
  - |-
    rdb := redis.NewClient(&redis.Options{
        Addr:     "cache:6379",
        Password: "⟦{b22}⟧",
    })
  - |-
    resp = requests.get(url, auth=("svc_export", "⟦Maple$yrup66⟧"), timeout=30)
  - |-
    define( 'DB_PASSWORD', '⟦w0rdsm1th#Blog⟧' );
  - 'static let apiSecret: String = "⟦{h48}⟧"'
  - 'buildConfigField("String", "WEATHER_API_KEY", "\"⟦{h32}⟧\"")'
  - |-
    SECRET_KEY = os.environ.get("SECRET_KEY", "⟦{b50}⟧")
  - |-
    server.starttls()
    server.login("reports@example.com", "⟦Paperclip!902⟧")
  - 'client.Credentials = new NetworkCredential("ftp_orders", "⟦Tugboat_731⟧");'
  - |-
    df = (spark.read.format("jdbc")
          .option("user", "spark_ro")
          .option("password", "⟦emberGlow#4⟧")
          .load())
  - |-
    const adminPassword = process.env.ADMIN_PASSWORD || '⟦velvetHammer9⟧';
  # Vendor tokens
  - 'The release script was still using ⟦ghp_{b36}⟧ which belongs to Dana.'
  - 'Stripe.api_key = "⟦sk_live_{b48}⟧"'
  - 'slack = WebClient("⟦xoxb-{d12}-{d13}-{b24}⟧")'
  - 'Deploy alerts go to https://hooks.slack.com/services/T{u10}/B{u10}/⟦{b24}⟧'
  - 'ANTHROPIC_API_KEY=⟦sk-ant-api03-{b93}AA⟧ python evals/run.py'
  - 'client = OpenAI(api_key="⟦sk-proj-{b96}⟧")'
  - 'sgMail.setApiKey("⟦SG.{b22}.{b43}⟧");'
  - 'curl "https://api.telegram.org/bot⟦{d10}:AA{b33}⟧/sendMessage?chat_id=5512&text=done"'
  - 'huggingface-cli login --token ⟦hf_{b34}⟧'
  - |-
    $ cat deploy_key
    ⟦-----BEGIN OPENSSH PRIVATE KEY-----
    b3BlbnNzaC1rZXktdjEAAAAA{w46}
    {w70}
    {w70}
    -----END OPENSSH PRIVATE KEY-----⟧
  - 'For the Databricks workspace use ⟦dapi{h32}⟧, good for 90 days.'
  - 'doctl auth init -t ⟦dop_v1_{h64}⟧'
  # Prose
  - 'The vendor export is a zip, password ⟦Juniper-Quay-58⟧, and lands every Monday.'
  - 'Use ⟦{h40}⟧ as the bearer token when you call the staging ingest endpoint.'
  - 'Grafana creds for the on-call TV are viewer:⟦wallBoard!62⟧'
  - 'Webhook signing secret is now ⟦whsec_{b32}⟧, I updated the worker already.'
  - 'TOTP seed for the shared release account: ⟦{u32}⟧'
  - 'can you retry the import? db user is loader and the password is ⟦chalkCliffs84⟧'
  - 'The staging admin password is ⟦Biscuit!Tin47⟧, please do not change it before the demo.'
  - 'App review login: reviewer@example.com / ⟦AppleTree#2025⟧'
  - 'I reset the password for svc_tableau to ⟦Moonlit-Pier-3⟧ and the extract works again.'
  - 'here is the api key for the carrier sandbox: ⟦{b32}⟧ (rate limit is 5 rps)'
  - 'Log in to the NAS as backup with password "⟦slowTortoise11⟧" and open the Snapshots tab.'
  - 'Note: the passphrase for the release GPG key is `⟦amber walrus ticket meadow⟧`.'
  - |-
    **Staging VPN**
    - user: contractor2
    - pw: ⟦Fj0rd&Ferry⟧
harmless:
  # Prose
  - 'The password reset email is sent by the notifications worker, not by the API.'
  - 'Access tokens expire after 15 minutes; refresh tokens last 30 days and rotate on use.'
  - 'The staging password is stored in the team vault under "Staging DB".'
  - 'Auth: we use OIDC for staff and magic links for customers.'
  - 'The API key is required for every endpoint except /healthz.'
  - 'Rotate the webhook secret before 2025-09-30, see ticket SEC-1482.'
  - 'The secret to a fast test suite here is reusing the Postgres container.'
  - 'Password policy: minimum 12 characters, no forced expiry, checked against a breach list.'
  - 'Send the token as a Bearer token in the Authorization header.'
  - 'Basic authentication is disabled on the registry since the March upgrade.'
  - 'The primary key is (tenant_id, order_id) and the sort key is created_at.'
  - 'fix(auth): stop logging the session token on failed refresh (#2291)'
  - 'Passwords are hashed with argon2id, 64 MiB of memory and 3 iterations.'
  - 'If the keychain asks for a password during codesign, run set-key-partition-list first.'
  - 'Ask Priya for the VPN credentials; they are issued per person.'
  - 'The token is base64url-encoded, so strip the padding before comparing.'
  - 'TODO: move secrets out of values.yaml and into External Secrets.'
  - 'Design tokens live in packages/theme and are exported to Swift and Kotlin.'
  - 'First pass: deduplicate rows. Second pass: backfill missing currency codes.'
  - 'Key takeaway: connection pooling mattered more than the new index.'
  - 'GitHub classic tokens start with ghp_ and fine-grained ones with github_pat_.'
  - 'The rate limiter is a token bucket with capacity 200 and refill 50/s.'
  - 'I changed the password yesterday and restarted both pgbouncer pods.'
  - 'On iOS the refresh token goes in the Keychain with kSecAttrAccessibleAfterFirstUnlock.'
  - 'Login with SSO works; login with password returns 500 on Safari 17.4.'
  - 'We use sk_test_ keys in CI and sk_live_ keys only in production.'
  - |-
    ## Secrets
    Mounted by the CSI driver at startup. Nothing is kept in the repo.
  - 'The signing key is RSA-4096 and never leaves the HSM.'
  # References to variables
  - 'curl -H "Authorization: Bearer $ACCESS_TOKEN" https://api.example.com/v1/me'
  - 'DATABASE_URL=postgres://app:${DB_PASSWORD}@db:5432/app'
  - |-
    env:
      NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
  - |-
    password: <%= ENV.fetch("DATABASE_PASSWORD") %>
  - 'ansible_become_pass: "{{ vault_become_pass }}"'
  - 'password: {{ .Values.postgresql.auth.password | b64enc | quote }}'
  - 'export GITHUB_TOKEN="$(gh auth token)"'
  - 'echo "$CI_REGISTRY_PASSWORD" | docker login -u "$CI_REGISTRY_USER" --password-stdin "$CI_REGISTRY"'
  - 'spring.datasource.password=${SPRING_DATASOURCE_PASSWORD}'
  - '<password>${env.NEXUS_PASSWORD}</password>'
  - ': "${API_TOKEN:?API_TOKEN must be set}"'
  - 'mysql -u "$DB_USER" -p"$DB_PASS" -h "$DB_HOST" shop'
  - 'master_password = random_password.aurora.result'
  - '//registry.npmjs.org/:_authToken=${NPM_TOKEN}'
  - |-
    password: "{{ env_var('DBT_SNOWFLAKE_PASSWORD') }}"
  - '$secure = ConvertTo-SecureString $env:SVC_PASSWORD -AsPlainText -Force'
  - 'sqlcmd -S %DB_HOST% -U %DB_USER% -P %DB_PASSWORD% -i seed.sql'
  - 'storePassword = keystoreProperties["storePassword"] as String'
  - |-
    <key>ClientSecret</key>
    <string>$(OAUTH_CLIENT_SECRET)</string>
  - 'STRIPE_SECRET_KEY=op://Engineering/Stripe/secret-key'
  - 'REDIS_PASSWORD="${REDIS_PASSWORD:-}"'
  - 'git clone https://gitlab-ci-token:${CI_JOB_TOKEN}@git.example.com/platform/charts.git'
  - |-
    ALTER ROLE app WITH PASSWORD :'new_password';
  - 'MasterUserPassword: !Ref DBPassword'
  - '{"header":[{"key":"X-Api-Key","value":"{{apiKey}}"}]}'
  - 'PGPASSWORD=$(cat /run/secrets/pg_password) psql -h db -U app'
  - 'SESSION_SECRET=$(openssl rand -hex 32)'
  - |-
    withCredentials([string(credentialsId: 'sonar-token-prod', variable: 'SONAR_TOKEN')]) {
      sh './gradlew sonar'
    }
  - 'client_secret = var.oauth_client_secret'
  - 'TOKEN="${DEPLOY_TOKEN:-$CI_JOB_TOKEN}"'
  # Placeholders and masked values
  - 'API_KEY=your-api-key-here'
  - 'Authorization: Bearer <access_token>'
  - 'postgresql://USER:PASSWORD@HOST:PORT/DATABASE'
  - |-
    # copy to .env and fill in
    SMTP_USER=
    SMTP_PASSWORD=
    SMTP_PORT=587
  - 'Connecting to amqp://worker:********@mq.example.com:5672/jobs'
  - '{"username":"ines","password":"[FILTERED]"}'
  - |-
    + resource "aws_db_instance" "main" {
        + password = (sensitive value)
        + port     = 5432
      }
  - 'export GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
  - |-
    Run actions/checkout@v4
      with:
        token: ***
        persist-credentials: true
  - 'client-key-data: DATA+OMITTED'
  - |-
    CREATE USER reporting WITH PASSWORD '<choose a strong password>';
  - 'OPENAI_API_KEY=sk-...'
  - '"clientSecret": "REPLACE_WITH_CLIENT_SECRET"'
  - 'Set-Cookie: sessionid=<redacted>; HttpOnly; Secure'
  - 'Usage: dbsync [--host HOST] [--user USER] [--password PASSWORD] SOURCE DEST'
  - 'mongodb+srv://<username>:<password>@cluster0.example.net/'
  - 'curl "https://maps.example.com/v1/tiles?key=YOUR_API_KEY&z=4"'
  - |-
    Settings(db_user='app', db_password=SecretStr('**********'), debug=False)
  - |-
    ssl.key.password = null
    ssl.keystore.password = [hidden]
    ssl.keystore.type = JKS
  - |-
    auth:
      password: ""
      existingSecret: redis-auth
  # Hashes and ids
  - |-
    commit 7c41e9b02d5fa8836e1b4c97d0a2f35e68b1d4c9
    Author: Tomas Marwick <tomas@example.com>

        Add token refresh to the sync client
  - 'image: registry.example.com/auth-service@sha256:4be1c7a90d3f52e68a17b4c0d9e2f6a3815c7d04b9e6a2f1c83d5079e4ab61f2'
  - 'X-Request-Id: 3f9a7c52-81de-4b06-a5c3-92e7d10b6f48'
  - 'ETag: "9d2c41f7b08e63a5c1d74e90b2a8f536"'
  - 'traceparent: 00-6e1d83b7a4c2409f95d0e7c31b8a26f4-b52c90e7d13a48f6-01'
  - '"integrity": "sha512-Qm7vT2kXr9LpA4eWz1HcN8sYd3FuJ6oBg0iRt5KxV+aE2nMq7ZlC9wPy4DhS1fUj8GbO3eTk6XrI0vNm5AzLcw=="'
  - 'golang.org/x/oauth2 v0.21.0 h1:Rk3pZ8vNw1TqB6yLd0XcF5mHs9JeA2uGo7iVt4KbWxE='
  - 'Idempotency-Key: 8b20d6e4-57af-4c91-b3e8-0d6f2a94c715'
  - 'AZURE_TENANT_ID=5d7e21c8-a39b-4f60-8e14-c2b7f90a63d5'
  - 'KMS_KEY_ID=arn:aws:kms:eu-west-1:111122223333:key/e4a19c70-2b6d-48f3-9a05-7c8d31f6b2e9'
  - 'Refund failed for customer cus_Qx7LmP2aVd9RtK, payment intent pi_3PkT8wLq2ZnB5cYd1hGf7VxA.'
  - 'Terminated i-0b7e42c91da6f3580 in subnet-04c9e1a7b35d28f60.'
  - '{"_id":"66b2f1c94e7a3d0851c6ab29","type":"password_reset","status":"sent"}'
  - 'c83f0a5d17e94b62a0d8f3517c2e96b4d1a7058e3f6c29b0e45d8a17f2c3906b  vault_1.17.2_linux_amd64.zip'
  - 'uses: aws-actions/configure-aws-credentials@b61d7e0c94a3f2851e7c06d9a4b83f15c27e90ad'
  - 'INFO  [alembic.runtime.migration] Running upgrade 4e9b17c2a0d3 -> a72f5c08e1b6, add api_tokens table'
  - 'auth-gateway-7d9c6b54f8-x2kqp   1/1   Running   0   3d4h'
  - 'xcrun simctl boot 6A1F93D2-7C40-4E8B-B5D1-29E0C8F47A36'
  - 'Submitted application application_1718023341907_0412, run id 01J2M8V4KQ7ZP3XH9T6RBN5WCD'
  - 'GOOGLE_CLIENT_ID=418273905561-k7d2m9qv4hs1t8b3n6pf0rjc5xle2awu.apps.googleusercontent.com'
  # Paths and public keys
  - 'POSTGRES_PASSWORD_FILE=/run/secrets/postgres_password'
  - 'ssl_certificate_key /etc/letsencrypt/live/app.example.com/privkey.pem;'
  - 'export GOOGLE_APPLICATION_CREDENTIALS=$HOME/.config/gcloud/etl-runner.json'
  - 'ssh -i ~/.ssh/id_ed25519_deploy -p 2222 deploy@bastion.example.com'
  - 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIK7mQ2vXp9LdR4tYw1HcN8sBe3FuJ6oZg0iTa5KxVbEn tomas@laptop'
  - 'ED25519 key fingerprint is SHA256:p4Xn8RkT1vQz7LmC2dWy9HsB5eJf0UaG3oNi6KtVbYc.'
  - |-
    [Peer]
    PublicKey = h7Tq2LxV9mRc4ZpK1wNd8YsF3bJe6UaG0oXi5CtBvHk=
    AllowedIPs = 10.44.0.0/24
  - |-
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEAt4Nq8XkR2vLp7ZmC1dWy9HsB5eJf0UaG3oTi6KxVbYc=
    -----END PUBLIC KEY-----
  - 'gpg --keyserver keyserver.ubuntu.com --recv-keys 8E41C7A209D3F65B1A7C04E9D2B638F05C91A7E4'
  - 'bearer_token_file: /var/run/secrets/kubernetes.io/serviceaccount/token'
  - |-
    modified:   src/auth/password_reset.py
    modified:   src/auth/tokens.py
    new file:   tests/auth/test_api_keys.py
  - 'PWD=/home/tomas/src/billing-api'
  - 'SSH_AUTH_SOCK=/tmp/ssh-Xk4T9bQz2m/agent.18342'
  - '-rw------- 1 deploy deploy 1704 Mar  3 11:20 server.key'
  - 'CertificatePinner.Builder().add("api.example.com", "sha256/Lm4Tq8XkR2vNp7ZcC1dWy9HsB5eJf0UaG3oVi6KxAbY=").build()'
  - 'private_key_path: ./keys/snowflake_rsa.p8'
  - 'aws s3api head-object --bucket acme-raw --key events/dt=2025-03-01/part-00007-c000.snappy.parquet'
  - '{"kty":"OKP","crv":"Ed25519","use":"sig","kid":"2025-03-a","x":"t4Nq8XkR2vLp7ZmC1dWy9HsB5eJf0UaG3oTi6KxVbYc"}'
  - 'token_endpoint: https://id.example.com/realms/acme/protocol/openid-connect/token'
  - 'postgres:x:114:120:PostgreSQL administrator,,,:/var/lib/postgresql:/bin/bash'
  # Other keys, token counts
  - |-
    key: ${{ runner.os }}-gradle-${{ hashFiles('**/*.gradle.kts') }}
  - 'Cache restored from key: Linux-node20-5f1c8e27b94d03a6c7e2f18b50d9a4c36e7b21f0'
  - 'cache_key = f"user:{user_id}:permissions:v3"'
  - '{"usage":{"input_tokens":18422,"output_tokens":613,"cache_read_input_tokens":16000}}'
  - 'max_tokens: 4096'
  - 'tokenizer.pad_token = tokenizer.eos_token'
  - '{"bos_token":"<s>","eos_token":"</s>","unk_token":"<unk>"}'
  - 'partition_key: customer_id'
  - 'redis-cli TTL ratelimit:login:203.0.113.9'
  - '<li key={order.id}>{order.reference}</li>'
  - |-
    tolerations:
      - key: node.kubernetes.io/not-ready
        operator: Exists
  - 'Tags: [{"Key":"cost-center","Value":"data-platform-4410"}]'
  - 'step 1200 | loss 2.184 | tokens/sec: 48210 | total_tokens=157286400'
  - '"auth.password.label": "Password"'
  - 'routing_key = "orders.created.v2"'
  - 'sonar.projectKey=acme_billing-api'
  - 'key.serializer=org.apache.kafka.common.serialization.StringSerializer'
  - '{ "key": "ctrl+shift+t", "command": "workbench.action.terminal.new" }'
  - 'Token(type=IDENTIFIER, value="total_price", line=14, col=9)'
  - '{"key":"PLAT-3127","fields":{"summary":"Password field loses focus on Android 14"}}'
  # Commands and flags
  - 'mysql -u root -p shop_production'
  - 'docker run -d -p 5432:5432 -u 1000:1000 --env-file .env postgres:16'
  - 'mkdir -p secrets/staging && chmod 700 secrets'
  - 'psql -h db.example.com -p 5432 -U readonly --no-password analytics'
  - 'ansible-playbook site.yml --ask-become-pass --vault-password-file ~/.vault_pass'
  - 'aws secretsmanager get-secret-value --secret-id prod/orders/db --query SecretString'
  - 'kubectl -n payments get secret psp-credentials -o yaml'
  - 'docker build --secret id=npmrc,src=$HOME/.npmrc -t web:dev .'
  - 'gcloud secrets versions access latest --secret=stripe-webhook-v2'
  - 'ssh-keygen -t ed25519 -C "ci@example.com" -f ./deploy_key'
  - 'gh auth login --with-token < token.txt'
  - 'vault kv get -field=password secret/data-platform/redshift'
  - 'openssl pkcs12 -in dist.p12 -passin env:P12_PASSWORD -nokeys'
  - 'rg -n "password|secret|api_key" --glob "!*.lock" src/'
  - 'git checkout -b feature/AUTH-412-refresh-token-rotation'
  - 'npm install jsonwebtoken@9.0.2 passport-jwt@4.0.1 keytar@7.9.0'
  - |-
    --token string          Bearer token for authentication to the API server
    --password string       Password for basic authentication
  - 'kubectl create secret tls web-tls --cert=fullchain.pem --key=privkey.pem'
  - '$cred = Get-Credential -UserName "CORP\svc_deploy" -Message "Enter the password"'
  - 'Get-AzKeyVaultSecret -VaultName kv-acme-prod -Name SqlAdminPassword'
  - 'read -rsp "Password: " DB_PASSWORD'
  - 'mongosh --username admin --authenticationDatabase admin --authenticationMechanism SCRAM-SHA-256'
  - 'curl --negotiate -u : https://namenode.example.com:9871/jmx'
  - 'aws ecr get-login-password --region eu-west-1 | docker login --username AWS --password-stdin "$ECR_HOST"'
  # Source code and types
  - 'def authenticate(username: str, password: str, otp: str | None = None) -> User:'
  - |-
    interface Session {
      accessToken: string;
      refreshToken?: string;
      expiresAt: number;
    }
  - |-
    type Config struct {
        APIKey   string `env:"API_KEY,required"`
        Password string `json:"-"`
    }
  - 'pub client_secret: Option<SecretString>,'
  - 'public async Task<Order> GetAsync(Guid id, CancellationToken token = default)'
  - 'const token = req.headers.authorization?.split(" ")[1];'
  - 'password = request.form["password"]'
  - 'api_key = os.environ["WEATHER_API_KEY"]'
  - 'self.secret_key = secret_key'
  - 'const [password, setPassword] = useState("");'
  - 'token = secrets.token_urlsafe(32)'
  - 'password = models.CharField(max_length=128)'
  - 'password: z.string().min(12).max(128),'
  - 'request.setValue("Bearer \(token)", forHTTPHeaderField: "Authorization")'
  - 'private const val KEY_ACCESS_TOKEN = "access_token"'
  - 'public static final String API_KEY_HEADER = "X-Api-Key";'
  - 'if password != password_confirmation: raise ValidationError("Passwords do not match")'
  - 'dsn := fmt.Sprintf("postgres://%s:%s@%s/%s", user, password, host, name)'
  - 'conn = connect(user=cfg.user, password=cfg.password, account=cfg.account)'
  - '<input type="password" name="password" autocomplete="current-password" required>'
  - 'android:inputType="textPassword"'
  - '<string name="forgot_password">Forgot your password?</string>'
  - 'fetch("/api/cart", { credentials: "same-origin" })'
  - 'config.filter_parameters += [:password, :token, :secret, :api_key]'
  - 'user.PasswordHash, err = bcrypt.GenerateFromPassword([]byte(pw), 12)'
  - 'password = dbutils.secrets.get(scope="warehouse", key="jdbc-password")'
  - 'AWS_KEY_RE = re.compile(r"AKIA[0-9A-Z]{16}")'
  - |-
    Args:
        token: OAuth2 access token for the calling user.
        secret: Shared secret used to verify the signature.
  - |-
    message LoginRequest {
      string email = 1;
      string password = 2;
    }
  - 'mutation Login($email: String!, $password: String!) { login(email: $email, password: $password) { token } }'
  - |-
    CREATE TABLE api_tokens (
      id bigserial PRIMARY KEY,
      token_hash char(64) NOT NULL,
      revoked_at timestamptz
    );
  - 'UPDATE users SET password_hash = $1, reset_token = NULL WHERE id = $2;'
  - 'ALTER USER etl_svc PASSWORD EXPIRE INTERVAL 180 DAY;'
  - 'import { getToken, refreshToken } from "@/lib/auth/tokens";'
  # Errors and output
  - 'FATAL:  password authentication failed for user "orders_rw"'
  - |-
    ERROR 1045 (28000): Access denied for user 'app'@'10.2.0.31' (using password: YES)
  - 'git@github.com: Permission denied (publickey).'
  - |-
    SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON
  - '{"error":"invalid_grant","error_description":"Refresh token has expired"}'
  - 'WWW-Authenticate: Bearer realm="api", error="invalid_token"'
  - |-
    KeyError: 'SECRET_KEY'
  - 'Warning  Failed  12s  kubelet  Error: secret "orders-db-v2" not found'
  - 'An error occurred (ExpiredToken) when calling the ListBuckets operation: The provided token has expired.'
  - |-
    ERROR:  duplicate key value violates unique constraint "users_email_key"
    DETAIL:  Key (email)=(jo@example.com) already exists.
  - 'sshd[2214]: Failed password for invalid user oracle from 203.0.113.77 port 50122 ssh2'
  - |-
    [sudo] password for deploy:
    Sorry, try again.
  - '(error) NOAUTH Authentication required.'
  - 'failed to fetch oauth token: unexpected status: 401 Unauthorized'
  - '{"errors":{"password":["is too short (minimum is 12 characters)"]}}'
  - 'java.io.IOException: Keystore was tampered with, or password was incorrect'
  - 'tests/test_auth.py::test_expired_token_returns_401 PASSED [ 62%]'
  - '--- PASS: TestRotateSigningKey (0.04s)'
  - |-
    Type:  Opaque

    Data
    ====
    password:  24 bytes
    username:  6 bytes
  - |-
    NAME                          TYPE                 DATA   AGE
    sh.helm.release.v1.auth.v14   helm.sh/release.v1   1      2d
    web-tls                       kubernetes.io/tls    2      41d
  - 'level=info msg="token refreshed" user_id=88213 expires_in=3600 token_type=Bearer'
  - |-
    Enter passphrase for key '/home/jo/.ssh/id_ed25519':
  - 'Authentication-Results: mx.example.com; spf=pass; dkim=pass header.d=example.org; dmarc=pass'
  - 'Set-Cookie: sessionid=; Max-Age=0; Path=/; HttpOnly'
  - 'Cookie: theme=dark; locale=en-GB; cookie_consent=essential'
  # Config that names a secret without holding it
  - |-
    - name: DB_PASSWORD
      valueFrom:
        secretKeyRef:
          name: orders-db
          key: password
  - |-
    tls:
      - hosts: [app.example.com]
        secretName: app-example-com-tls
  - |-
    imagePullSecrets:
      - name: regcred
    automountServiceAccountToken: false
  - |-
    permissions:
      id-token: write
      contents: read
  - 'secrets: inherit'
  - |-
    PasswordAuthentication no
    PermitRootLogin prohibit-password
  - 'password_encryption = scram-sha-256'
  - '{"name":"DB_PASSWORD","valueFrom":"arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/orders/db-Xk29Qa"}'
  - |-
    ACCESS_TOKEN_TTL=15m
    PASSWORD_MIN_LENGTH=12
    AUTH_PROVIDER=keycloak
  - |-
    variable "db_password" {
      type        = string
      sensitive   = true
      description = "Master password for the orders database"
    }
  - |-
    securitySchemes:
      bearerAuth:
        type: http
        scheme: bearer
        bearerFormat: JWT
  - |-
    secrets:
      db_password:
        file: ./secrets/db_password.txt
  - |-
    [credential]
        helper = osxkeychain
  - 'Server=sql01;Database=Hr;Integrated Security=SSPI;TrustServerCertificate=True'
  - 'REDIS_URL=redis://cache.example.com:6379/0'
  - 'ssh://git@git.example.com:2222/platform/auth-service.git'
  - '<add key="TokenExpiryMinutes" value="60" />'
  - |-
    - name: TOKEN_ISSUER
      value: https://id.example.com
  - 'api_key_env = "SEARCH_API_KEY"'
  - 'vault.hashicorp.com/agent-inject-secret-db: "database/creds/orders-rw"'
  - '"DbPassword": "@Microsoft.KeyVault(VaultName=kv-acme-prod;SecretName=db-password)"'
  - |-
    Access-Control-Allow-Headers: Authorization, X-Api-Key, Content-Type
    Access-Control-Allow-Credentials: true
  - '{"token_endpoint_auth_method":"client_secret_basic","grant_types":["authorization_code","refresh_token"]}'
  - 'SECURE_PASSWORD_HASHER = "django.contrib.auth.hashers.Argon2PasswordHasher"'
  - |-
    "@azure/keyvault-secrets": "^4.8.0",
    "js-tokens": "9.0.0",
    "next-auth": "5.0.0-beta.19"
  - '{"UserName":"jo","PasswordLastUsed":"2025-02-17T08:12:44+00:00","PasswordResetRequired":false}'
  - 'proxy_set_header Authorization $http_authorization;'
  - 'Required environment variables: DB_PASSWORD, JWT_SECRET, STRIPE_SECRET_KEY, SENTRY_AUTH_TOKEN'
  - |-
    | Variable | Required | Description |
    |---|---|---|
    | API_TOKEN | yes | Token used to call the billing service |
