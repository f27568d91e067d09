# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was adjusted after its errors on this set were read.
secret:
  # HTTP headers
  - 'curl -sS -H "Authorization: Bearer ⟦{w48}⟧" https://api.example.com/v2/invoices | jq ''.data[0]'''
  - |2-
    > GET /v1/stations HTTP/2
    > host: weather.example.net
    > x-api-key: ⟦{b36}⟧
    > accept: */*
  - 'PROXY-AUTHORIZATION: Basic ⟦{b34}==⟧'
  - 'curl --header ''PRIVATE-TOKEN: ⟦{w20}⟧'' "https://git.example.org/api/v4/projects/88/pipelines"'
  - 'http POST :8000/api/orders/ ''Authorization:Token ⟦{h40}⟧'' sku=A-118 qty:=3'
  - |2-
    POST /translate?api-version=3.0&to=de HTTP/1.1
    Ocp-Apim-Subscription-Key: ⟦{h32}⟧
    Ocp-Apim-Subscription-Region: westeurope
  - |2-
    location /search/ {
        proxy_set_header X-Internal-Auth "⟦{b28}⟧";
        proxy_pass http://search_backend;
    }
  - 'grpcurl -H ''authorization: bearer ⟦eyJ{w33}.eyJ{w88}.{w43}⟧'' ledger.example.com:443 list'
  - |2-
    HTTP/1.1 201 Created
    X-Subject-Token: ⟦gAAAAAB{w110}⟧
    Vary: X-Auth-Token
  - 'wget -q --header="X-JFrog-Art-Api:⟦{b64}⟧" https://repo.example.com/libs/app-4.2.jar'
  - |2-
    Authorization: SSWS ⟦00{w40}⟧
    Accept: application/json
  - 'send: b''GET /v3/zones HTTP/1.1\r\nHost: dns.example.net\r\nX-Auth-Key: ⟦{h37}⟧\r\nConnection: keep-alive\r\n\r\n'''
  - 'curl localhost:8080/v1/graphql -H ''x-hasura-admin-secret: ⟦otter-pancake-71⟧'' -d @query.json'
  # Cookies
  - 'Set-Cookie: sessionid=⟦{b32}⟧; HttpOnly; Max-Age=1209600; Path=/; SameSite=Lax'
  - 'cookie: lang=en-GB; PHPSESSID=⟦{h26}⟧; theme=dark'
  - 'curl -b ''JSESSIONID=⟦{u32}⟧'' https://tickets.example.com/secure/Dashboard.jspa'
  - '< set-cookie: connect.sid=⟦s%3A{w32}.{b43}⟧; Path=/; HttpOnly'
  - |2-
    # Netscape HTTP Cookie File
    #HttpOnly_portal.example.org	FALSE	/	TRUE	1798761600	auth_token	⟦{h40}⟧
  - 'await context.addCookies([{ name: ''session'', value: ''⟦{w56}⟧'', domain: ''app.example.com'', path: ''/'' }]);'
  - 'Set-Cookie: __Host-refresh=⟦{w64}⟧; Secure; HttpOnly; Path=/'
  - 'document.cookie = "remember_token=⟦{b44}⟧; path=/; max-age=2592000";'
  - |2-
    curl 'https://metrics.example.net/api/search' \
      -H 'accept: application/json' \
      -H 'Cookie: consent=yes; grafana_session=⟦{h32}⟧; grafana_session_expiry=1767225600' \
      --compressed
  - |2-
    >>> s.cookies
    <RequestsCookieJar[<Cookie _shop_session=⟦{b52}⟧ for shop.example.com/>]>
  - 'SET-COOKIE: .AspNetCore.Identity.Application=⟦CfDJ8{w120}⟧; path=/; secure; httponly'
  - 'r = httpx.get(url, cookies={"sid": "⟦{b30}⟧", "tz": "UTC"})'
  # URLs and connection strings
  - 'DATABASE_URL=postgresql://billing:⟦Marmot!Lake42⟧@db.example.com:5432/billing?sslmode=require'
  - 'mongosh "mongodb+srv://reporter:⟦{b16}⟧@cluster0.example.net/analytics?retryWrites=true"'
  - 'broker_url = ''rediss://:⟦{b32}⟧@cache.example.com:6380/1'''
  - 'origin	https://ci-bot:⟦{w26}⟧@git.example.org/platform/gateway.git (fetch)'
  - 'jdbc:sqlserver://sql.example.com:1433;databaseName=Stock;user=stock_rw;password=⟦Wint3r$hovel⟧;encrypt=true'
  - 'Driver={ODBC Driver 18 for SQL Server};Server=tcp:dw.example.com,1433;Uid=etl;Pwd=⟦copperKettle9⟧;Encrypt=yes'
  - 'DefaultEndpointsProtocol=https;AccountName=examplemedia;AccountKey=⟦{b40}+{b20}/{b24}==⟧;EndpointSuffix=core.windows.net'
  - 'https://maps.example.com/geocode/json?address=Main+Street&key=⟦{w39}⟧&language=en'
  - 'amqps://worker:⟦p%40rsnip%23Soup8⟧@mq.example.net:5671/%2Fjobs'
  - 'db, err := sql.Open("mysql", "inventory:⟦tinroof2019⟧@tcp(mysql.example.com:3306)/inventory?parseTime=true")'
  - 'azcopy copy ./dump.bak "https://files.example.net/backups/dump.bak?sv=2022-11-02&sp=cw&se=2027-01-01&sig=⟦{b43}%3D⟧"'
  - 'psql "host=pg.example.org port=5432 dbname=crm user=crm_ro password=⟦{b18}⟧ sslmode=verify-full"'
  - 'Location: https://app.example.com/callback#access_token=⟦{w60}⟧&token_type=bearer&expires_in=3600'
  # YAML
  - |2-
    services:
      db:
        image: mariadb:11.4
        environment:
          MARIADB_ROOT_PASSWORD: ⟦gravelpath⟧
  - |2-
        environment:
          - RABBITMQ_DEFAULT_USER=queue
          - RABBITMQ_DEFAULT_PASS=⟦Hopping.Mad.55⟧
  - |2-
    apiVersion: v1
    kind: Secret
    metadata:
      name: mail-relay
    data:
      password: ⟦{b22}==⟧
  - |2-
    kind: Secret
    stringData:
      stripe-webhook: ⟦whsec_{b32}⟧
  - |2-
          - name: Upload coverage
            uses: codecov/codecov-action@v4
            with:
              token: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - |2-
    variables:
      REGISTRY_USER: deployer
      REGISTRY_PW: "⟦{b24}⟧"  # rotate in March
  - |2-
    users:
    - name: staging-admin
      user:
        token: ⟦{b6}.{b16}⟧
  - |2-
    all:
      vars:
        ansible_user: ops
        ansible_become_pass: '⟦blue tractor at noon⟧'
  - |2-
    oauth:
      clientId: dashboard
      clientSecret: >-
        ⟦{w44}⟧
  - |2-
      redis:
        image: redis:7-alpine
        command: ["redis-server", "--requirepass", "⟦{b20}⟧", "--appendonly", "yes"]
  - |2-
    production:
      secret_key_base: ⟦{h128}⟧
  - 'smtp: {host: mail.example.com, port: 587, user: alerts, pass: ⟦Lantern_0ak⟧}'
  - |2-
    @@ -12,3 +12,3 @@ neo4j:
         environment:
    -      NEO4J_AUTH: none
    +      NEO4J_AUTH: neo4j/⟦graphsAreFun24⟧
  # JSON
  - '{"access_token":"⟦{w64}⟧","token_type":"Bearer","expires_in":3599,"refresh_token":"⟦{w48}⟧"}'
  - |2-
    {
      "auths": {
        "registry.example.com": { "auth": "⟦{b46}==⟧" }
      }
    }
  - |2-
    {
        "Name": "prod/orders/db",
        "SecretString": "{\"username\":\"orders\",\"password\":\"⟦{b14}#{b8}⟧\",\"port\":5432}"
    }
  - 'curl -X POST https://id.example.com/login -d "{\"email\":\"qa@example.com\",\"password\":\"⟦Sunflower&Rain3⟧\"}"'
  - |2-
    "Credentials": {
        "SecretAccessKey": "⟦{b18}/{b21}⟧",
        "SessionToken": "⟦{b90}+{b70}=⟧",
        "Expiration": "2026-03-04T11:20:00+00:00"
    }
  - |2-
    "mcpServers": {
      "search": { "command": "npx", "args": ["-y", "search-server"], "env": { "SEARCH_API_KEY": "⟦{w31}⟧" } }
    }
  - |2-
    "Jwt": {
      "Issuer": "https://auth.example.com",
      "Key": "⟦{b48}⟧"
    }
  - |2-
    "Env": [
        "PATH=/usr/local/sbin:/usr/local/bin:/usr/bin",
        "MINIO_ROOT_PASSWORD=⟦bucketful-of-eels⟧",
        "MINIO_BROWSER=off"
    ],
  - '{"event":"retry","payload":"{\"config\":\"{\\\"apiKey\\\":\\\"⟦{b32}⟧\\\",\\\"region\\\":\\\"eu\\\"}\"}"}'
  - '{"ssid": "Workshop-5G", "security": "wpa2", "psk": "⟦sawdust4breakfast⟧"}'
  - |2-
    "db_admin": {
      "sensitive": true,
      "type": "string",
      "value": "⟦{b26}⟧"
    }
  - '{''host'': ''sftp.example.org'', ''user'': ''exports'', ''passwd'': ''⟦N1ghtOwl!⟧'', ''timeout'': 30}'
  - '{"kty":"oct","kid":"signing-2026","alg":"HS256","k":"⟦{w43}⟧"}'
  # XML
  - |2-
    <server>
      <id>internal-releases</id>
      <username>publisher</username>
      <password>⟦{b22}⟧</password>
    </server>
  - '<add key="PaymentApiKey" value="⟦{h32}⟧" />'
  - '<user username="manager" password="⟦t0mcatNap⟧" roles="manager-gui,manager-script"/>'
  - |2-
    <wsse:UsernameToken>
      <wsse:Username>partner01</wsse:Username>
      <wsse:Password Type="PasswordText">⟦Freight#2025⟧</wsse:Password>
    </wsse:UsernameToken>
  - '<add name="Main" connectionString="Data Source=sql.example.com;Initial Catalog=Hr;User ID=hr_app;Password=⟦{b16}⟧" providerName="System.Data.SqlClient" />'
  - '<property name="hibernate.connection.password">⟦sleepyBear77⟧</property>'
  - '<string name="weather_api_key" translatable="false">⟦{b32}⟧</string>'
  - |2-
    <Certificate certificateKeystoreFile="conf/site.jks"
                 certificateKeystorePassword="⟦jks-Pelican-9⟧" type="RSA" />
  - '<authentication><clientId>erp-sync</clientId><clientSecret><![CDATA[⟦{w18}~{w20}⟧]]></clientSecret></authentication>'
  - |2-
    <packageSourceCredentials>
      <team>
        <add key="Username" value="build" />
        <add key="ClearTextPassword" value="⟦{b52}⟧" />
      </team>
    </packageSourceCredentials>
  - |2-
    <sharedKey>
      <keyType>passPhrase</keyType>
      <protected>false</protected>
      <keyMaterial>⟦upstairsprinter12⟧</keyMaterial>
    </sharedKey>
  - '<response status="success"><result><sessionKey>⟦{w58}⟧</sessionKey></result></response>'
  # SQL
  - 'CREATE ROLE reporting WITH LOGIN PASSWORD ''⟦{b20}⟧'' CONNECTION LIMIT 10;'
  - |2-
    mysql> CREATE USER 'wiki'@'%' IDENTIFIED BY '⟦Qu1llAndInk⟧';
    Query OK, 0 rows affected (0.02 sec)
  - 'ALTER USER warehouse IDENTIFIED BY ⟦Forklift_88⟧ ACCOUNT UNLOCK;'
  - |2-
    CREATE LOGIN etl_job WITH PASSWORD = N'⟦Pipe!ine-Dream4⟧', CHECK_POLICY = ON;
    GO
  - 'alter user ''root''@''localhost'' identified with caching_sha2_password by ''⟦{b15}⟧'';'
  - |2-
    CREATE USER MAPPING FOR analyst SERVER legacy
      OPTIONS (user 'readonly', password '⟦olddatanevercries⟧');
  - 'INSERT INTO integrations (name, api_key, enabled) VALUES (''shipping'', ''⟦{b40}⟧'', true);'
  - 'UPDATE settings SET value = ''⟦{h48}⟧'' WHERE name = ''webhook_secret'';'
  - |2-
    CHANGE REPLICATION SOURCE TO
      SOURCE_HOST='primary.example.com',
      SOURCE_USER='repl',
      SOURCE_PASSWORD='⟦{w20}⟧';
  - 'CREATE SECRET lake (TYPE s3, KEY_ID getenv(''LAKE_ID''), SECRET ''⟦{b40}⟧'', REGION ''eu-north-1'');'
  - |2-
    PRAGMA key = '⟦moss on the north side⟧';
    SELECT count(*) FROM sqlite_master;
  - |2-
     id |  service  |            api_token
    ----+-----------+----------------------------------
      4 | telemetry | ⟦{b32}⟧
    (1 row)
  # Shell
  - 'export CLOUDFLARE_API_TOKEN=⟦{w40}⟧'
  - 'PGPASSWORD=''⟦h4rbour$Light⟧'' pg_dump -h db.example.com -U backup -Fc shop > shop.dump'
  - ': "${ADMIN_PASSWORD:=⟦firstBoot!26⟧}"'
  - |2-
    SIGNING_SECRET="${SIGNING_SECRET:-⟦{h40}⟧}"
    exec node server.js
  - 'echo ''⟦{b30}⟧'' | docker login registry.example.com -u builder --password-stdin'
  - 'set -gx WEATHER_TOKEN ⟦{b24}⟧'
  - 'RUN useradd -m dev && echo ''dev:⟦plumjam99⟧'' | chpasswd'
  - |2-
    $ env | grep -i restic
    RESTIC_REPOSITORY=sftp:backup@nas.example.org:/srv/restic
    RESTIC_PASSWORD=⟦walnut-comet-fiddle-rust⟧
  - 'declare -x BW_SESSION="⟦{b50}/{b35}==⟧"'
  - |2-
    + local dbpass=⟦{b14}⟧
    + wait_for_db 30
  - 'printf ''%s'' "⟦{b32}⟧" > secrets/api_token.txt && chmod 600 secrets/api_token.txt'
  - |2-
      812  cd infra/staging
      813  export TF_VAR_master_pw=⟦Terrace.Garden.6⟧
      814  terraform plan -out plan.bin
  - 'echo "⟦kiwiKiwi2020⟧" | sudo -S systemctl restart nginx'
  # PowerShell
  - '$env:AZURE_CLIENT_SECRET = "⟦{b3}8Q~{w34}⟧"'
  - |2-
    $pw = ConvertTo-SecureString '⟦Granite#Steps7⟧' -AsPlainText -Force
    $cred = New-Object PSCredential('EXAMPLE\svc_backup', $pw)
  - '[Environment]::SetEnvironmentVariable(''DEPLOY_TOKEN'', ''⟦{b36}⟧'', ''User'')'
  - 'Invoke-RestMethod -Uri https://api.example.com/assets -Headers @{ ''X-Api-Key'' = ''⟦{h32}⟧''; Accept = ''application/json'' }'
  - 'Invoke-Sqlcmd -ServerInstance sql01.example.com -Username sa -Password "⟦Tr0mbone!Solo⟧" -Query ''SELECT @@VERSION'''
  - 'Publish-Module -Name Example.Tools -Repository Internal -NuGetApiKey ⟦{b46}⟧'
  - |2-
    param(
        [string]$Server = 'ftp.example.net',
        [string]$FtpPassword = '⟦upl0adZone⟧'
    )
  - |2-
    PS C:\src> Get-ChildItem Env:*TOKEN*

    Name                           Value
    ----                           -----
    OCTOPUS_TOKEN                  ⟦API-{u30}⟧
  - 'net use Z: \\files.example.com\finance /user:EXAMPLE\scanner ⟦Paper.Jam.2024⟧ /persistent:yes'
  - '$client.Credentials = [System.Net.NetworkCredential]::new("notify@example.com", "⟦{b16}⟧")'
  - 'setx SONAR_TOKEN "⟦{h40}⟧"'
  - 'New-LocalUser -Name kiosk -Password ("⟦L0bbyScreen⟧" | ConvertTo-SecureString -AsPlainText -Force)'
  # Command flags
  - 'mysql -h db.example.com -u shop -p⟦cartWheel5⟧ shop -e ''show tables'''
  - 'curl -u admin:⟦{b20}⟧ https://search.example.com:9200/_cat/indices?v'
  - 'sshpass -p ''⟦r4spberryTart⟧'' ssh pi@sensor3.example.org uptime'
  - 'redis-cli -h cache.example.net --tls -a ⟦{b32}⟧ info memory'
  - 'kubectl -n web create secret generic session --from-literal=signing-key=⟦{h64}⟧'
  - 'openssl pkcs12 -export -in site.crt -inkey site.key -out site.pfx -passout pass:⟦Envelope42⟧'
  - './config.sh --url https://git.example.com/platform --token ⟦{u29}⟧ --labels linux,arm64 --unattended'
  - 'keytool -list -v -keystore release.jks -alias upload -storepass ⟦dr0idRelease⟧'
  - |2-
    helm upgrade --install cms ./chart \
      --set replicaCount=2 \
      --set postgresql.auth.password=⟦{b18}⟧ \
      --namespace content
  - 'ldapsearch -x -H ldaps://ldap.example.org -D ''cn=reader,dc=example,dc=org'' -w ⟦Direct0ry-Lookup⟧ ''(uid=test1)'''
  - 'app   2231  0.4  2.1 java -Xmx2g -Dspring.datasource.password=⟦{b16}⟧ -jar /opt/app/app.jar'
  - 'aws configure set aws_secret_access_key ⟦{b27}+{b12}⟧ --profile staging'
  - 'gh secret set DEPLOY_HOOK_KEY --body "⟦{w36}⟧" --repo example/site'
  # Name and value on two lines
  - |2-
            - name: DB_PASSWORD
              value: "⟦{b20}⟧"
  - |2-
    {
      "name": "MAILER_API_KEY",
      "value": "⟦{h32}⟧"
    }
  - |2-
    <key>APIToken</key>
    <string>⟦{w40}⟧</string>
  - |2-
    <property>
      <name>javax.jdo.option.ConnectionPassword</name>
      <value>⟦beeKeeper31⟧</value>
    </property>
  - |2-
    Client secret
    ⟦{w42}⟧
    Copy it now. It will not be shown again.
  - |2-
    Username:
    frontdesk
    Password:
    ⟦Bellhop!904⟧
  - |2-
    - key: SESSION_SECRET
      value: ⟦{b44}⟧
  - |2-
    "ParameterKey": "MasterUserPassword",
    "ParameterValue": "⟦Aurora-Borealis-17⟧"
  - |2-
    env {
      name  = "INGEST_TOKEN"
      value = "⟦{b32}⟧"
    }
  - |2-
    Name  : StorageAccessKey
    Value : ⟦{b60}+{b25}==⟧
  - |2-
    $ cat /run/secrets/postgres_password
    ⟦{b25}⟧
  - |2-
    - value: ⟦snowplough_7⟧
      name: SMTP_PASS
  # ini, toml and env files
  - |2-
    [default]
    aws_access_key_id = ⟦AKIA{u16}⟧
    aws_secret_access_key = ⟦{b13}/{b7}/{b18}⟧
    region = eu-west-1
  - |2-
    [client]
    user=backup
    password=⟦nightly;Dump3⟧
  - |2-
    APP_ENV=production
    APP_KEY=⟦base64:{b43}=⟧
    APP_DEBUG=false
  - |2-
    [registries.internal]
    index = "sparse+https://crates.example.com/index/"
    token = "⟦{b35}⟧"
  - '//npm.example.com/:_authToken=⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  - 'machine api.example.org login deploy password ⟦{h40}⟧'
  - 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="ingest" password="⟦{b28}⟧";'
  - |2-
    [Service]
    User=notifier
    Environment="BOT_TOKEN=⟦{d10}:AA{w33}⟧"
  - |2-
    $ cat ~/.pgpass
    pg.example.com:5432:*:migrator:⟦swallowsFlySouth⟧
  - |2-
    # old one, keep until Friday
    # MAIL_PASSWORD=⟦Postbox*Red1⟧
    MAIL_PORT=587
  - 'config/.env.staging:14:ENCRYPTION_KEY=⟦{h64}⟧'
  - |2-
    [ldap]
    bind_dn = "cn=grafana,ou=svc,dc=example,dc=com"
    bind_password = """⟦dash#board;22⟧"""
  - |2-
         7	TWILIO_FROM=+15555550100
         8	TWILIO_AUTH=⟦{h32}⟧
         9	LOG_LEVEL=info
  # Source code
  - 'SECRET_KEY = "⟦django-insecure-{b12}$({b10}!{b14}^{b9}⟧"'
  - 'const client = new SearchClient({ appId: ''catalog'', adminApiKey: ''⟦{h32}⟧'' });'
  - 'Connection c = DriverManager.getConnection("jdbc:postgresql://db.example.com/lab", "lab", "⟦Bunsen8urner⟧");'
  - 'var jwtKey = []byte("⟦{b40}⟧")'
  - 'define( ''DB_PASSWORD'', ''⟦bl0gRoll!⟧'' );'
  - 'const API_TOKEN: &str = "⟦{w38}⟧";'
  - |2-
    with smtplib.SMTP_SSL("mail.example.com") as s:
        s.login("reports@example.com", "⟦MondayDigest5⟧")
  - 'private static readonly string WebhookSecret = @"⟦{b32}⟧";'
  - 'const secret = process.env.COOKIE_SECRET ?? ''⟦gingerbread-house-88⟧'';'
  - 'Net::SSH.start(''legacy.example.org'', ''deploy'', :password => ''⟦rubySlipp3rs⟧'') do |ssh|'
  - |2-
    #define WIFI_SSID "greenhouse"
    #define WIFI_PASS "⟦tomatoes2023⟧"
  - |2-
    val request = Request.Builder()
        .url("https://api.example.com/me")
        .addHeader("Authorization", "Bearer ⟦{w52}⟧")
        .build()
  - 'resp = requests.get(f"{BASE}/jobs", auth=("scheduler", "⟦{b22}⟧"), timeout=10)'
  # Logs
  - '203.0.113.24 - - [12/Feb/2026:08:14:55 +0000] "GET /feed.xml?api_key=⟦{b32}⟧&page=2 HTTP/1.1" 200 8123'
  - 'time=2026-02-12T09:01:17Z level=debug msg="connecting upstream" user=sync password=⟦Tide.Pool.19⟧ attempt=1'
  - |2-
    2026-01-08 10:22:41.310  WARN 1 --- [main] UserDetailsServiceAutoConfiguration :

    Using generated security password: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - |2-
    [I 14:03:22.118 ServerApp] Jupyter Server is running at:
    [I 14:03:22.118 ServerApp] http://localhost:8888/lab?token=⟦{h48}⟧
  - '[Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ⟦{b5}&{b3}.{b3}⟧'
  - |2-
    Unseal Key: ⟦{b43}=⟧
    Root Token: ⟦hvs.{b24}⟧
  - 'fatal: unable to access ''https://oauth2:⟦{w24}⟧@git.example.com/data/etl.git/'': The requested URL returned error: 403'
  - 'DEBUG config loaded: Settings(host=''0.0.0.0'', port=9000, api_secret=''⟦{b30}⟧'', workers=4)'
  - |2-
    Status:	Connection established, waiting for welcome message...
    Command:	USER webmaster
    Command:	PASS ⟦h0mepage98⟧
    Response:	230 Login successful.
  - 'DEBUG oauth POST body: grant_type=client_credentials&client_id=reports&client_secret=⟦{w40}⟧&scope=read'
  - 'subprocess.CalledProcessError: Command ''[''mongodump'', ''--username'', ''backup'', ''--password'', ''⟦{b18}⟧'']'' returned non-zero exit status 1.'
  - '2026/03/01 07:45:02 starting with {Addr::8080 DBUser:app DBPassword:⟦fennelSeed6⟧ Debug:true}'
  # Prose
  - 'The staging admin password is ⟦Crumpet$Tuesday⟧, please don''t change it until the demo is over.'
  - 'here''s my api key: ⟦{b40}⟧ can you try the upload again'
  - 'Log in as qa-admin / ⟦TestDrive#12⟧ and open the billing tab.'
  - 'I reset the password for the reporting user to "⟦amber-falcon-203⟧".'
  - |2-
    Use this token for the import, it's good until Friday:

    ⟦{w44}⟧
  - 'wifi is Studio-Guest, pw ⟦paintbrush77⟧'
  - |2-
    - **Host:** sftp.example.net
    - **User:** partner
    - **Password:** `⟦{b14}⟧`
  - 'The zip is encrypted with the passphrase ⟦seven herons wading slowly⟧.'
  - 'Tried again with ⟦Orchard!55⟧ as the password and it let me in.'
  - 'Das Passwort für den Testserver lautet ⟦Brezel&Senf9⟧'
  - 'I rotated the webhook signing secret. The new one is ⟦{h40}⟧ and the old one stops working at noon.'
  - |2-
    | Environment | Login | Password |
    |---|---|---|
    | UAT | tester@example.com | ⟦Uat-Walrus-3⟧ |
  # Vendor tokens and private keys
  - |2-
    $ gh auth token
    ⟦gho_{b36}⟧
  - 'git clone https://⟦github_pat_{b22}_{b59}⟧@github.com/example/private-docs.git'
  - 'slack = WebClient("⟦xoxb-{d12}-{d13}-{b24}⟧")'
  - 'const stripe = require(''stripe'')(''⟦sk_live_{b99}⟧'');'
  - 'this one gives me a 401, any idea why? ⟦sk-ant-api03-{w93}AA⟧'
  - 'llm = OpenAI(base_url=PROXY, api_key="⟦sk-proj-{w120}⟧")'
  - '<script async src="https://maps.example.com/api/js?key=⟦AIza{w35}⟧&callback=initMap"></script>'
  - 'twine upload -u __token__ -p ⟦pypi-AgEIcHlwaS5vcmc{w90}⟧ dist/*'
  - 'curl -d ''{"text":"deploy done"}'' https://hooks.slack.com/services/T{u10}/B{u10}/⟦{b24}⟧'
  - |2-
    -----BEGIN OPENSSH PRIVATE KEY-----
    ⟦{b70}
    {b31}+{b38}
    {b22}/{b27}==⟧
    -----END OPENSSH PRIVATE KEY-----
  - |2-
    "type": "service_account",
    "private_key": "-----BEGIN PRIVATE KEY-----\n⟦{b64}\n{b20}/{b43}\n{b38}==⟧\n-----END PRIVATE KEY-----\n",
  - |2-
    [Interface]
    Address = 10.8.0.2/32
    PrivateKey = ⟦{b19}+{b23}=⟧
harmless:
  # Hashes and ids
  - |2-
    commit 7c1e94b0a3d85f62e0b7419cd3a6f8025be17d94
    Author: Build Bot <bot@example.com>

        Refresh the token before it expires
  - |2-
    Digest: sha256:4be19a07c5d3f8261e90b7a4cc52d1f6038e7b9a215d40c6f8e3a97b01d5c24e
    Status: Downloaded newer image for redis:7-alpine
  - '"integrity": "sha512-Qm4vT8xk1LrZp0eWc7HdN2yUfB6sJaG9oKi3XtVn5RqE+hYwD8bMz1lCuP7gSj4AeO/6FvIr0TnKx2WdLy9HcQ=="'
  - '9e3b70d1c48a25f6b0e7d913a5c2f864  backup-2026-02-01.tar.gz'
  - 'x-request-id: 5d0c8e72-91ab-4f3e-b6c4-27e8a1f90d53'
  - |2-
    ETag: "b81f4c09d7e2a6354f90c1ab7e3d5826"
    Cache-Control: max-age=300
  - 'traceparent: 00-a47c19e05b3d4f8296e1c07db85a32f4-6e2b90c1d4f7a835-01'
  - 'Idempotency-Key: 0b7f3a64-c2d9-48e1-a5f0-93d61c8e47b2'
  - |2-
    CONTAINER ID   IMAGE                  STATUS       NAMES
    f3a91c07be52   hashicorp/vault:1.17   Up 3 hours   secrets-dev
  - 'UUID=c61e8d2a-47b3-4a90-8f15-e2d07b9c3a64 /data ext4 defaults,noatime 0 2'
  - '- uses: actions/checkout@3f8a1d6c92e07b45a1c8d3f60e9b2745c1da80e6 # pinned'
  - 'golang.org/x/oauth2 v0.21.0 h1:Kd8rVn2QxT5mLw0bYe7HcJ3uZp9sAf4GiN6oRt1XvBE='
  - |2-
    name = "jsonwebtoken"
    version = "9.3.0"
    checksum = "d27a90e4b1c63f58a07e2d9c41b8f635e0a7c219d84f3b60c5e19a72f8d04b3c"
  - '{"id":"cus_R4mTz81KqWv0Xe","object":"customer","default_source":"card_1Pq7LmB2xYt9Vd3KcR8nWz5H"}'
  - |2-
    AZURE_TENANT_ID=8a3d5f17-60ce-4b29-9d84-f1c7e2a05b36
    AZURE_CLIENT_ID=e94b2c70-1d58-43af-b06e-7a5c98d3f210
  - |2-
    dist/assets/auth-Bq7xK2mD.js      14.21 kB │ gzip: 4.87 kB
    dist/assets/index-C9fLw0Zt.css     8.03 kB │ gzip: 2.10 kB
  - 'Cache restored from key: Linux-pnpm-6f02b9d4e71a38c5d0f6a2b94e8c17305da9b6e1'
  - '{ _id: ObjectId(''65f2a8c41d9e7b03a6c5e812''), sku: ''LAMP-204'', stock: 17 }'
  - 'INFO  [alembic.runtime.migration] Running upgrade 3be81f0a9c27 -> d50c7a41e6b9, add password_changed_at'
  - 'kms_key_id = "arn:aws:kms:eu-west-1:111122223333:key/2f6c9b08-7e41-4d3a-85b2-c0a9e17d64f3"'
  - '{"Key": "uploads/2026/01/01JH4T8Z6QK3M9XW2B7RCN5VDE.png", "Size": 48211, "StorageClass": "STANDARD"}'
  - '/nix/store/k8w2zq5n1xd7r0hv4m9cjb6f3sylg0pa-openssl-3.3.2/bin/openssl'
  - 'Message-ID: <20260211093015.7F3A2C41B9@mail.example.org>'
  - 'https://docs.example.com/document/d/1xQ7mVb2Kt9LpR4wZc8NfY0eHj5UaS3dGi6Ok/edit#heading=h.4k2m9x'
  - 'pod/token-refresher-6d8f7c9b54-x2lqz condition met'
  # References to variables
  - 'curl -H "Authorization: Bearer $API_TOKEN" https://api.example.com/v1/me'
  - |2-
    env:
      NODE_AUTH_TOKEN: ${{ secrets.NPM_PUBLISH_TOKEN }}
  - 'POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}'
  - |2-
    - name: DB_PASSWORD
      valueFrom:
        secretKeyRef:
          name: orders-db
          key: password
  - 'password: "{{ vault_mysql_root_password }}"'
  - 'master_password = random_password.aurora.result'
  - 'DATABASE_URL=postgres://${DB_USER}:${DB_PASS}@db:5432/${DB_NAME}'
  - '<password>${env.NEXUS_PASSWORD}</password>'
  - 'password: <%= ENV.fetch("SHOP_DATABASE_PASSWORD") %>'
  - '$headers = @{ Authorization = "Bearer $($response.access_token)" }'
  - 'sqlcmd -S %DB_HOST% -U %DB_USER% -P %DB_PASSWORD% -i migrate.sql'
  - 'export GITHUB_TOKEN="$(gh auth token)"'
  - 'MAILER_API_KEY=op://Engineering/Mailer/credential'
  - 'apiKey: {{ .Values.ingest.apiKey | b64enc | quote }}'
  - 'MasterUserPassword: ''{{resolve:secretsmanager:prod/db:SecretString:password}}'''
  - 'echo "$CI_REGISTRY_PASSWORD" | docker login -u "$CI_REGISTRY_USER" --password-stdin "$CI_REGISTRY"'
  - 'ALTER ROLE app WITH PASSWORD :''new_password'';'
  - |2-
    mqtt:
      username: hub
      password: !secret mqtt_password
  - '"ClientSecret": "@Microsoft.KeyVault(VaultName=kv-example;SecretName=portal-client)"'
  - 'openssl rsa -in server.key -passin env:KEY_PASSPHRASE -check -noout'
  - 'SESSION_SECRET=$(openssl rand -hex 32)'
  - 'RUN --mount=type=secret,id=npmrc,target=/root/.npmrc npm ci'
  # Placeholders and masked values
  - 'API_KEY=your-api-key-here'
  - 'Authorization: Bearer <access_token>'
  - 'postgresql://USER:PASSWORD@HOST:PORT/DATABASE'
  - |2-
    SMTP_USER=
    SMTP_PASSWORD=
    SMTP_PORT=587
  - |2-
    ✓ Logged in to github.com account example-bot (keyring)
    - Token: gho_************************************
    - Token scopes: 'read:org', 'repo'
  - |2-
      + password = (sensitive value)
      + endpoint = (known after apply)
  - 'Parameters: {"email"=>"user@example.com", "password"=>"[FILTERED]"}'
  - '{"client_id": "YOUR_CLIENT_ID", "client_secret": "YOUR_CLIENT_SECRET"}'
  - 'export OPENAI_API_KEY="sk-..."'
  - 'Engine(postgresql+psycopg://app:***@db.example.com/app)'
  - 'token = "xxxxxxxxxxxxxxxxxxxxxxxx"'
  - |2-
    users:
    - name: dev
      user:
        client-key-data: DATA+OMITTED
        token: REDACTED
  - 'usage: sync [-h] [--user USER] [--password PASSWORD] [--token-file PATH] source dest'
  - 'webhook_secret: "<paste the signing secret from the dashboard>"'
  - 'Settings(db_password=SecretStr(''**********''), debug=False)'
  - '{"username": "guest", "password": null, "token": ""}'
  - 'Set-Cookie: session=; Max-Age=0; Path=/; HttpOnly'
  - 'CREATE USER ''app''@''%'' IDENTIFIED BY ''<choose-a-password>'';'
  # Talk about passwords and tokens
  - 'The password is stored in the team vault under "Staging database".'
  - 'Your token has expired. Run the login command again to get a new one.'
  - 'FATAL:  password authentication failed for user "metrics"'
  - 'ERROR 1045 (28000): Access denied for user ''shop''@''localhost'' (using password: YES)'
  - 'Passwords must be at least 12 characters and are hashed with Argon2id.'
  - 'I think the API key is wrong, since the same request works from the other account.'
  - 'The secret is base64-encoded, so decode it before comparing.'
  - 'fix(auth): stop logging the bearer token on 401 responses'
  - 'Enter passphrase for key ''/home/dev/.ssh/id_ed25519'':'
  - 'SyntaxError: Unexpected token ''<'', "<!DOCTYPE "... is not valid JSON'
  - 'We use Basic authentication for the legacy endpoints and Bearer tokens everywhere else.'
  - |2-
    Password: required
    Email: must be a valid address
  - 'WWW-Authenticate: Bearer realm="api", error="invalid_token", error_description="The access token expired"'
  - 'Rotated the deploy key on 2026-01-19; the next rotation is tracked in OPS-4821.'
  - 'Error from server (NotFound): secrets "registry-pull-v2" not found'
  - 'First pass: rename the modules. Second pass: fix the imports.'
  - 'Feb 11 06:12:09 bastion sshd[4127]: Failed password for invalid user test from 198.51.100.7 port 51422 ssh2'
  - ':param api_key: Key used to sign requests. Read from the environment when omitted.'
  - 'Das Passwort wird beim ersten Start abgefragt und nicht gespeichert.'
  - 'mysql: [Warning] Using a password on the command line interface can be insecure.'
  - |2-
    | Variable | Required | Meaning |
    |---|---|---|
    | `JWT_SECRET` | yes | Signs session tokens |
  # Code that handles secrets
  - 'api_key = os.environ["BILLING_API_KEY"]'
  - 'const token = req.headers.authorization?.replace(/^Bearer /, '''');'
  - 'password = getpass.getpass("Database password: ")'
  - |2-
    type Credentials struct {
    	Username string `json:"username"`
    	Password string `json:"password,omitempty"`
    }
  - |2-
    interface Session {
      accessToken: string;
      refreshToken: string | null;
    }
  - 'conn = psycopg.connect(host=cfg.host, user=cfg.user, password=cfg.db_password)'
  - 'public static final String ACCESS_TOKEN_KEY = "access_token";'
  - 'let secret = std::env::var("HMAC_SECRET").context("HMAC_SECRET is not set")?;'
  - |2-
    if (!password_verify($password, $user->password_hash)) {
        throw new AuthenticationException('Bad credentials');
    }
  - '$secure = Read-Host -Prompt ''Password'' -AsSecureString'
  - 'headers = {"X-Api-Key": api_key, "Cookie": f"sid={session_id}"}'
  - '<input type="password" name="password" autocomplete="current-password" placeholder="Enter your password">'
  - |2-
    CREATE TABLE api_tokens (
      id bigserial PRIMARY KEY,
      token_hash bytea NOT NULL,
      secret VARCHAR(255)
    );
  - 'const [password, setPassword] = useState('''');'
  - 'var clientSecret = builder.Configuration["Oidc:ClientSecret"];'
  - |2-
    if pem.startswith("-----BEGIN PRIVATE KEY-----"):
        return load_pkcs8(pem)
  - 'token = secrets.token_urlsafe(32)'
  - 'password: z.string().min(12).max(128),'
  - 'withCredentials([usernamePassword(credentialsId: ''nexus-deploy'', usernameVariable: ''NX_USER'', passwordVariable: ''NX_PASS'')]) {'
  - 'cur.execute("UPDATE users SET password = %s WHERE id = %s", (hashed, user_id))'
  - 'grep -rnE ''ghp_[A-Za-z0-9]{36,}|password='' src/'
  - 'self.refresh_token = oauth2_response.refresh_token'
  - |2-
    "forgotPassword": "Forgot your password?",
    "confirmPassword": "Confirm password",
    "apiKey": "API key"
  - 'kubectl get secret grafana -o jsonpath=''{.data.admin-password}'' | base64 -d'
  # Settings with suggestive names
  - |2-
    max_tokens: 4096
    tokenizer: cl100k_base
  - |2-
    PasswordAuthentication no
    PubkeyAuthentication yes
    PermitRootLogin prohibit-password
  - |2-
    ACCESS_TOKEN_TTL=15m
    REFRESH_TOKEN_TTL_SECONDS=2592000
  - 'POSTGRES_PASSWORD_FILE=/run/secrets/db_password'
  - |2-
    tls:
      - hosts: [shop.example.com]
        secretName: shop-example-com-tls
  - |2-
    token_endpoint = "https://id.example.com/oauth2/v1/token"
    token_endpoint_auth_method = "client_secret_post"
  - 'ssl_certificate_key /etc/letsencrypt/live/example.org/privkey.pem;'
  - 'key.serializer=org.apache.kafka.common.serialization.StringSerializer'
  - |2-
    AUTH_USER_MODEL = "accounts.Member"
    PASSWORD_RESET_TIMEOUT = 3600
  - 'password_encryption = scram-sha-256'
  - |2-
    tolerations:
      - key: node-role.kubernetes.io/control-plane
        effect: NoSchedule
  - '{ "key": "ctrl+shift+t", "command": "workbench.action.terminal.new" }'
  - 'fastcgi_pass unix:/run/php/php8.3-fpm.sock;'
  - 'automountServiceAccountToken: false'
  - '{"bos_token": "<s>", "eos_token": "</s>", "pad_token_id": 32000}'
  - |2-
    SESSION_COOKIE_NAME=portal_sid
    SESSION_COOKIE_SAMESITE=Strict
  - |2-
    [credential]
    	helper = cache --timeout=7200
  - |2-
    auth:
      existingSecret: redis-auth-v3
      existingSecretPasswordKey: redis-password
  - '<add key="PasswordMinLength" value="14" />'
  - |2-
    permissions:
      id-token: write
      contents: read
  - 'API_KEY_HEADER=X-Api-Key'
  - |2-
    partition_key = "tenant_id"
    sort_key      = "ORDER#2026-02-11"
  - |2-
    passwd:         files systemd
    shadow:         files
  - |2-
    - name: TOKEN_AUDIENCE
      value: orders-api.example.com
  - 'fetch(''/api/cart'', { credentials: ''same-origin'' })'
  - 'GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/uploader-2026.json'
  - |2-
    "jsonwebtoken": "^9.0.2",
    "passport": "0.7.0",
    "next-auth": "5.0.0-beta.25"
  - 'aws ec2 run-instances --key-name ops-2025 --image-id ami-0c47e1b95a3d28f60 --metadata-options HttpTokens=required'
  - 'Cookie: theme=dark; locale=fr-CA; sidebar=collapsed'
  - '{"usage":{"input_tokens":18342,"output_tokens":611,"cache_read_input_tokens":120448}}'
  # Public keys and fingerprints
  - 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJr4Vq8mT2xLc0bNw7YhK5eZp1uDs9GfA3oRi6XtMnQy deploy@example.com'
  - 'ED25519 key fingerprint is SHA256:p7Lx0Qm3VtB9cKe2WnR5yHd8ZfJ1uAs4GiT6oXvNbME.'
  - |2-
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEAt5Kq9XmB2vLr7WcN0eYh4JdZp8uTs1GfA6oRi3VxMnQ=
    -----END PUBLIC KEY-----
  - |2-
    [Peer]
    PublicKey = Hn3bV8qLx1TmK6cWz0RyE5dJp9uAs2GfY7oNi4XtBkU=
    AllowedIPs = 10.8.0.0/24
  - 'gpg --keyserver keys.example.org --recv-keys 4E7A19C3D05B82F6A1C9E3470B6D58F2C4A7913E'
  - '{"kty":"OKP","crv":"Ed25519","use":"sig","kid":"2026-01","x":"r8Tq2Lm0VxK7cBn4WzY1eHd5Jp9uAs3GfN6oRi-XtMk"}'
  - |2-
    X509v3 Subject Key Identifier:
        3B:9E:07:C4:A1:5D:F2:68:0C:B7:E3:49:1A:D6:85:2F:70:BC:94:E1
  - 'sel1._domainkey.example.com. 3600 IN TXT "v=DKIM1; k=ed25519; p=W2nLq7Vx0TmB5cKr8ZyE1dHp4uJs9GfA3oNi6XtYbQc="'
  - |2-
    creation_rules:
      - path_regex: secrets/.*\.yaml$
        age: age1q7x0m3vtl9cke2wnr5yhd8zfj4uas6g0t2pxvn8mel5r3kd7wyqs9h4c2z
  - '<assemblyIdentity name="Example.Reporting" publicKeyToken="7d3e91a0c5b2f648" culture="neutral" />'
  - |2-
    [user]
    	signingkey = 9C41E7B20A6D53F8
    [commit]
    	gpgsign = true
  - |2-
    Your identification has been saved in /home/dev/.ssh/id_ed25519
    Your public key has been saved in /home/dev/.ssh/id_ed25519.pub
  # Commands that resemble credential flags
  - 'docker run -d -p 8080:80 -u 1000:1000 --name web nginx:1.27'
  - 'mysql -u root -p inventory < schema.sql'
  - 'ssh -p 2222 -i ~/.ssh/deploy_key git@git.example.com'
  - 'sort --key=2,2n -t, results.csv | head -20'
  - 'git remote add upstream ssh://git@git.example.org:7999/core/auth-service.git'
  - 'ffmpeg -i talk.mov -c:v libx264 -b:v 2M -pass 1 -passlogfile talk2pass -f null /dev/null'
  - |2-
    PWD=/home/dev/projects/site
    OLDPWD=/home/dev
    SSH_AUTH_SOCK=/tmp/ssh-Xk4mQ9vLb2/agent.1873
  - 'ansible-playbook site.yml --ask-become-pass --vault-password-file ~/.vault_pass.txt'
  - |2-
    --- PASS: TestRefreshToken_Expired (0.02s)
    PASS
    ok  	example.com/gateway/auth	0.418s
  - |2-
    NAME             TYPE                DATA   AGE
    api-tls          kubernetes.io/tls   2      41d
    db-credentials   Opaque              3      41d
  # Ordinary output
  - |2-
    On branch feature/csv-export
    Your branch is ahead of 'origin/feature/csv-export' by 2 commits.
    nothing to commit, working tree clean
  - |2-
    added 412 packages, and audited 413 packages in 9s
    found 0 vulnerabilities
  - '======== 184 passed, 3 skipped, 1 warning in 12.47s ========'
  - |2-
    Filesystem      Size  Used Avail Use% Mounted on
    /dev/nvme0n1p2  468G  211G  234G  48% /
  - |2-
    error[E0382]: borrow of moved value: `rows`
      --> src/report.rs:58:20
  - |2-
    Traceback (most recent call last):
      File "/srv/app/importer.py", line 41, in load
        total += row["amount"]
    KeyError: 'amount'
  - '64 bytes from 192.0.2.10: icmp_seq=1 ttl=57 time=11.8 ms'
  - 'Plan: 3 to add, 1 to change, 0 to destroy.'
  - |2-
    ● nginx.service - A high performance web server
         Active: active (running) since Tue 2026-02-10 07:31:02 UTC; 2 days ago
       Main PID: 912 (nginx)
  - |2-
    drwxr-xr-x  5 dev dev 4096 Feb  9 16:20 src
    -rw-r--r--  1 dev dev 1873 Feb  9 16:18 README.md
  - |2-
    CONFLICT (content): Merge conflict in src/routes/index.ts
    Automatic merge failed; fix conflicts and then commit the result.
  - 'src/cart.ts(27,9): error TS2322: Type ''string'' is not assignable to type ''number''.'
  - |2-
    [INFO] BUILD SUCCESS
    [INFO] Total time:  48.210 s
  - 'Seq Scan on orders  (cost=0.00..18334.00 rows=5120 width=64) (actual time=0.031..92.114 rows=4987 loops=1)'
  - 'Epoch 7/20 - loss: 0.3412 - val_loss: 0.3890 - lr: 3.0e-04'
  - |2-
    HTTP/2 200
    content-type: application/json; charset=utf-8
    content-length: 1482
    vary: Accept-Encoding
  - 'Warning  BackOff  2m (x14 over 6m)  kubelet  Back-off restarting failed container worker'
  - |2-
    #8 [build 4/6] RUN go build -o /out/server ./cmd/server
    #8 DONE 21.4s
  - |2-
                   total        used        free
    Mem:            31Gi        12Gi       9.4Gi
    Swap:          2.0Gi          0B       2.0Gi
  - 'Successfully installed click-8.1.7 flask-3.0.3 jinja2-3.1.4'
  - 'BenchmarkEncode-8   	 1204819	       987.3 ns/op	     256 B/op	       3 allocs/op'
  - '198.51.100.42 - - [11/Feb/2026:13:05:19 +0000] "GET /products?page=3&sort=price HTTP/1.1" 200 5120'
  - 'Error: listen EADDRINUSE: address already in use :::3000'
  - 'sent 1,482,113 bytes  received 2,204 bytes  989,544.67 bytes/sec'
  - |2-
      VITE v5.4.8  ready in 412 ms
      ➜  Local:   http://localhost:5173/
  - ' 4 files changed, 87 insertions(+), 23 deletions(-)'
  - 'www.example.com.	300	IN	CNAME	edge.example.net.'
  - |2-
    Name     Status  StartType
    ----     ------  ---------
    Spooler Running  Automatic
  - |2-
    panic: runtime error: index out of range [3] with length 3
    goroutine 1 [running]:
  - '{"level":"info","ts":"2026-02-11T10:00:03Z","msg":"batch finished","rows":25000,"duration_ms":1840}'
  # Ordinary code and config
  - |2-
    SELECT region, sum(total) AS revenue
    FROM orders
    WHERE placed_at >= date '2026-01-01'
    GROUP BY region;
  - |2-
    def chunks(items, size):
        for i in range(0, len(items), size):
            yield items[i:i + size]
  - |2-
    resources:
      requests:
        cpu: 250m
        memory: 512Mi
  - |2-
    FROM python:3.12-slim
    WORKDIR /app
    COPY . .
    CMD ["python", "-m", "worker"]
  - |2-
    [tool.ruff]
    line-length = 100
    target-version = "py312"
  - '.card { display: grid; gap: 1rem; border: 1px solid #d8dee9; }'
  - '15 3 * * 1-5 /usr/local/bin/prune-logs --older-than 30d'
  - |2-
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.13</version>
    </dependency>
  - 'const total = items.reduce((sum, item) => sum + item.price * item.qty, 0);'
  - 'find . -name ''*.orig'' -mtime +7 -print'
  - 'Get-ChildItem C:\Logs -Filter *.log | Sort-Object Length -Descending | Select-Object -First 5'
  - '{"compilerOptions": {"target": "ES2022", "strict": true, "outDir": "dist"}}'
  - |2-
    ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
    defer cancel()
  - |2-
    on:
      pull_request:
        branches: [main]
  - |2-
    REDIS_URL=redis://cache.example.com:6379/0
    WORKERS=4
    TZ=Europe/Lisbon
  - |2-
    for f in *.png; do
      cwebp -q 80 "$f" -o "${f%.png}.webp"
    done
  - |2-
    sku,name,price
    A-118,Desk lamp,34.90
    B-207,Oak shelf,79.00
  - |2-
    build: $(OBJS)
    	$(CC) $(CFLAGS) -o bin/tool $^
  - |2-
    Host staging
      HostName staging.example.com
      User deploy
  - 'ALTER TABLE shipments ADD COLUMN delivered_at timestamptz;'
  - '<button class="btn btn-primary" type="submit" aria-label="Save changes">Save</button>'
  - 'sum by (route) (rate(http_requests_total{status=~"5.."}[5m]))'
  - 'df = pd.read_parquet("data/trips.parquet").query("distance_km > 0")'
  - 'rsync -avz --exclude node_modules ./site/ web@www.example.org:/var/www/site/'
  - 'List<String> names = products.stream().map(Product::name).sorted().toList();'
  - |2-
    [Timer]
    OnCalendar=*-*-* 02:30:00
    Persistent=true
  - |2-
    query Recent($first: Int!) {
      articles(first: $first) { title publishedAt }
    }
  - |2-
    node_modules/
    coverage/
    *.log
  # Notes and chat
  - 'Can you split this function in two and add a test for the empty list?'
  - 'The flaky test depends on the local time zone, so I pinned it to UTC.'
  - |2-
    ## 2.4.1
    - Fixed a crash when the export folder is missing
    - Faster startup on large projects
  - 'TODO: drop the old column once every reader has moved to the view.'
  - 'Deploy is planned for Thursday 14:00 UTC. Rollback takes about five minutes.'
  - 'p95 latency fell from 480 ms to 130 ms after adding the index.'
  - 'lgtm, just one nit about the variable name in the loop'
  - 'See https://docs.example.com/guides/pagination#cursors for the details.'
  - 'To reproduce: open the editor, paste a table, then press undo twice.'
  - 'I read the three failing files and they all import the removed helper.'
  - 'We chose SQLite because the tool runs on one machine and the data fits in memory.'
  - 'Questions go to support@example.com or the #platform channel.'
  - 'The queue backed up between 09:10 and 09:42 because one consumer was stuck on a malformed message.'
  - 'Requires Node 20 or later. Run `npm install`, then `npm run dev`.'
  - 'La migración terminó sin errores; faltan por revisar los índices.'
  - |2-
    - [x] Update the screenshots
    - [ ] Check the layout on small screens
  - 'Licensed under the Apache License, Version 2.0.'
  - 'Please keep the public interface unchanged and only touch the parser.'
  - 'The cache hit rate is about 92%, so a bigger instance would not help much.'
  - 'Renamed `OrderSvc` to `OrderService` in 14 files. No behaviour changed.'
  - 'why does the build take twice as long on the arm runner?'
  - 'Backups are kept daily for two weeks and monthly for a year.'
  - 'ビルドは成功しましたが、警告が二件残っています。'
  - 'Next: measure memory with the 2 GB sample, then decide whether streaming is worth it.'
  # More near misses
  - 'Successfully created version 4 of the secret [payments-webhook].'
  - 'UPDATE feature_flags SET value = ''enabled'' WHERE key = ''passwordless_login'';'
  - |2-
    <key>CFBundleIdentifier</key>
    <string>com.example.TokenWallet</string>
  - 'https://shop.example.com/sale?utm_source=newsletter&gclid=Cj0KQx7mVb2Lt9RpW4zc8NfY0eHj5UaS3dGi'
  - |2-
    $ echo 'aGVsbG8gZnJvbSB0aGUgYnVpbGQgc2VydmVy' | base64 -d
    hello from the build server
  - 'src/auth/password.ts:42:export async function resetPassword(token: ResetToken) {'
