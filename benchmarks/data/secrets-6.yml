# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was adjusted after its errors on this set were read.
secret:
  # HTTP headers
  - |2-
    > GET /v2/shipments?status=open HTTP/2
    > Host: api.example.com
    > authorization: Bearer ⟦{w48}⟧
    > accept: */*
  - 'curl -sS -H "X-Api-Key: ⟦{b32}⟧" https://geo.example.net/v1/lookup?q=harbour'
  - |2-
    Proxy-Authorization: Basic ⟦{b38}==⟧
    Proxy-Connection: Keep-Alive
  - 'curl --header ''PRIVATE-TOKEN: ⟦{w20}⟧'' "https://git.example.com/api/v4/projects/88/pipelines"'
  - |2-
    HTTP/1.1 201 Created
    X-Subject-Token: ⟦gAAAAAB{w120}⟧
    Vary: X-Auth-Token
    Content-Type: application/json
  - 'http POST :8000/api/notes/ ''Authorization:Token ⟦{h40}⟧'' title=draft'
  - |2-
    POST /translate?api-version=3.0&to=fi HTTP/1.1
    Ocp-Apim-Subscription-Key: ⟦{h32}⟧
    Ocp-Apim-Subscription-Region: northeurope
  - |2-
    location /search/ {
        proxy_set_header Authorization "ApiKey ⟦{b58}==⟧";
        proxy_pass http://search-backend:9200/;
    }
  - 'grpcurl -H ''x-tenant-id: 4471'' -H ''x-auth-token: ⟦{w36}⟧'' rpc.example.com:443 stock.Inventory/List'
  - 'Headers({''host'': ''gql.example.org'', ''x-hasura-admin-secret'': ''⟦orchard-Lamp-58⟧'', ''content-length'': ''212''})'
  - 'curl -X POST https://intake.example.com/api/v1/series -H "DD-API-KEY: ⟦{h32}⟧" -H "DD-APPLICATION-KEY: ⟦{h40}⟧" -d @series.json'
  - |2-
    Request Headers
    :method: PUT
    :path: /api/zones/17
    x-functions-key: ⟦{w54}==⟧
  # Cookies
  - 'Set-Cookie: sessionid=⟦{b32}⟧; expires=Tue, 17 Mar 2026 08:12:40 GMT; HttpOnly; Max-Age=1209600; Path=/; SameSite=Lax'
  - 'Cookie: lang=en-GB; JSESSIONID=⟦{u32}⟧; sidebar=collapsed'
  - 'curl -b ''PHPSESSID=⟦{h26}⟧'' https://shop.example.com/admin/orders.php'
  - '< set-cookie: connect.sid=⟦s%3A{w32}.{b43}⟧; Path=/; HttpOnly'
  - |2-
    # Netscape HTTP Cookie File
    #HttpOnly_.example.org	TRUE	/	TRUE	1793404800	auth_token	⟦{h40}⟧
  - 'await context.addCookies([{ name: ''user_session'', value: ''⟦{w48}⟧'', domain: ''app.example.com'', path: ''/'' }]);'
  - 'set-cookie: .AspNetCore.Identity.Application=⟦CfDJ8{w140}⟧; path=/; secure; samesite=lax; httponly'
  - |2-
      -H 'cookie: tz=UTC; _helpdesk_session=⟦{b88}%3D%3D--{h40}⟧; consent=yes' \
      --compressed
  - |2-
    >>> s.cookies
    <RequestsCookieJar[<Cookie grafana_session=⟦{h32}⟧ for metrics.example.com/>]>
  - 'document.cookie = "remember_token=⟦{w43}⟧; max-age=2592000; path=/";'
  - 'SET-COOKIE: __Host-refresh=⟦{w64}⟧; Secure; HttpOnly; Path=/; SameSite=Strict'
  - 'wget --no-cookies --header "Cookie: SID=⟦{b40}⟧" https://reports.example.net/export/q3.csv'
  # URLs and connection strings
  - 'DATABASE_URL=postgresql://ledger_rw:⟦{b24}⟧@pg-primary.example.com:5432/ledger?sslmode=require'
  - |2-
    $ git remote -v
    origin	https://buildbot:⟦{w28}⟧@git.example.com/platform/router.git (fetch)
  - 'celery -A tasks worker --broker redis://:⟦Mossy7Kettle⟧@cache.example.net:6379/2'
  - 'mongosh "mongodb+srv://catalog:⟦Sn0w%40Harbor%2319⟧@cluster0.example.net/items?retryWrites=true&w=majority"'
  - 'Server=tcp:sql01.example.com,1433;Initial Catalog=Payroll;User ID=payroll_app;Password=⟦Quartz!Meadow82⟧;Encrypt=True;'
  - 'jdbc:mariadb://db.example.org:3306/crm?user=crm&password=⟦{b18}⟧&useSSL=true'
  - 'DefaultEndpointsProtocol=https;AccountName=examplemedia;AccountKey=⟦{b86}==⟧;EndpointSuffix=core.windows.net'
  - 'azcopy copy ./dump.bak "https://files.example.com/backups/dump.bak?sv=2022-11-02&sp=rcw&se=2026-06-01T00%3A00%3A00Z&sr=b&sig=⟦{b43}%3D⟧"'
  - 'https://tiles.example.com/styles/outdoor/11/1083/693.png?key=⟦{b20}⟧'
  - 'sqlplus warehouse/⟦Tundra_4410⟧@//ora.example.com:1521/WHPDB'
  - 'dsn := "metrics:⟦{b16}⟧@tcp(mysql.example.net:3306)/metrics?parseTime=true"'
  - 'Redirected to https://app.example.com/callback#access_token=⟦{w56}⟧&token_type=bearer&expires_in=3600'
  - 'psql "host=replica.example.com port=5432 dbname=bi user=analyst password=⟦pickledherring9⟧ sslmode=require"'
  # YAML
  - |2-
    services:
      db:
        image: postgres:16
        environment:
          POSTGRES_USER: wiki
          POSTGRES_PASSWORD: ⟦lanternfish22⟧
  - |2-
        environment:
          - MINIO_ROOT_USER=storage
          - MINIO_ROOT_PASSWORD=⟦{b28}⟧
          - TZ=Etc/UTC
  - |2-
    apiVersion: v1
    kind: Secret
    metadata:
      name: mailer
    data:
      smtp-password: ⟦{b22}==⟧
  - |2-
    kind: Secret
    type: Opaque
    stringData:
      username: exporter
      passphrase: "⟦gravel otter window plum⟧"
  - |2-
    users:
    - name: ci-deployer
      user:
        token: ⟦eyJ{w60}.eyJ{w150}.{w86}⟧
  - |2-
          - name: Upload coverage
            run: ./scripts/upload-coverage.sh
            env:
              CODECOV_TOKEN: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - |2-
    variables:
      DEPLOY_HOST: stage.example.com
      DEPLOY_PW: '⟦R1ver#Stone⟧'
  - |2-
    all:
      vars:
        ansible_user: ops
        ansible_become_pass: ⟦Walnut.Tram.6⟧  # same on every node
  - |2-
    production:
      secret_key_base: >-
        ⟦{h128}⟧
  - |2-
    redis:
      auth: {enabled: true, password: ⟦{b20}⟧}
      replicaCount: 2
  - '    command: ["redis-server", "--appendonly", "yes", "--requirepass", "⟦{b26}⟧"]'
  - |2-
    @@ -14,3 +14,3 @@ oidc:
       clientID: dashboards
    -  clientSecret: ⟦{w32}⟧
    +  clientSecret: ⟦{w32}⟧
  - |2-
    receivers:
      - name: oncall
        pagerduty_configs:
          - routing_key: ⟦{h32}⟧
  # JSON
  - '{"access_token":"⟦{w64}⟧","token_type":"Bearer","expires_in":1800,"refresh_token":"⟦{w48}⟧","scope":"read write"}'
  - |2-
    {
      "auths": {
        "registry.example.com": { "auth": "⟦{b46}==⟧" }
      }
    }
  - '{"Name": "prod/orders/db", "SecretString": "{\"username\":\"orders\",\"password\":\"⟦{b24}⟧\",\"port\":5432}"}'
  - 'curl -X POST https://id.example.com/login -H ''Content-Type: application/json'' -d "{\"email\":\"qa@example.com\",\"password\":\"⟦Autumn2025!qa⟧\"}"'
  - |2-
    "Credentials": {
        "SecretAccessKey": "⟦{b18}/{b12}+{b8}⟧",
        "SessionToken": "⟦IQoJ{b180}⟧",
        "Expiration": "2026-02-09T15:04:11+00:00"
    }
  - |2-
    "tracker": {
      "command": "npx",
      "args": ["-y", "tracker-mcp"],
      "env": { "TRACKER_API_KEY": "⟦{b40}⟧" }
    }
  - |2-
    "Env": [
        "PATH=/usr/local/sbin:/usr/local/bin:/usr/bin",
        "RABBITMQ_DEFAULT_PASS=⟦burrow-n-hop3⟧",
        "LANG=C.UTF-8"
    ],
  - |2-
    "Jwt": {
      "Issuer": "https://auth.example.com",
      "Key": "⟦{b48}⟧",
      "LifetimeMinutes": 30
    }
  - '{"event":"job.queued","payload":"{\"config\":\"{\\\"apiKey\\\":\\\"⟦{h32}⟧\\\",\\\"region\\\":\\\"eu\\\"}\"}"}'
  - |2-
    "outputs": {
      "db_admin_password": {
        "sensitive": true,
        "type": "string",
        "value": "⟦{b10}#{b9}⟧"
      }
  - '{"ssid":"Workshop-5G","security":"wpa2","psk":"⟦sawdust&sandwiches⟧","dhcp":true}'
  - '{"service":"importer","apiKeys":["⟦{b32}⟧","⟦{b32}⟧"],"rateLimit":600}'
  - '{"stdout":"DB_HOST=db.example.com\nDB_USER=blog\nDB_PASS=⟦{b16}⟧\nDB_NAME=blog\n","exit_code":0}'
  # XML
  - |2-
    <server>
      <id>internal-releases</id>
      <username>deployer</username>
      <password>⟦{b22}⟧</password>
    </server>
  - '<add key="SmtpPassword" value="⟦Postbox$771⟧" />'
  - '<user username="manager" password="⟦t0mcatNap⟧" roles="manager-gui,manager-script"/>'
  - |2-
    <wsse:UsernameToken>
      <wsse:Username>partner-17</wsse:Username>
      <wsse:Password Type="PasswordText">⟦{b14}⟧</wsse:Password>
    </wsse:UsernameToken>
  - '<add name="Main" connectionString="Data Source=sql.example.com;Database=Fleet;Uid=fleet;Pwd=⟦Diesel_Fern40⟧" providerName="System.Data.SqlClient" />'
  - '<string name="weather_api_key" translatable="false">⟦{h32}⟧</string>'
  - '<machineKey validationKey="⟦{h128}⟧" decryptionKey="⟦{h48}⟧" validation="HMACSHA256" decryption="AES" />'
  - '<property name="hibernate.connection.password">⟦w1nterSleep⟧</property>'
  - |2-
    <Connector port="8443" SSLEnabled="true" keystoreFile="conf/site.jks"
               keystorePass="⟦{b16}⟧" clientAuth="false" />
  - '<oauth><clientId>mobile-app</clientId><clientSecret><![CDATA[⟦{w40}⟧]]></clientSecret></oauth>'
  - |2-
    <sharedKey>
      <keyType>passPhrase</keyType>
      <protected>false</protected>
      <keyMaterial>⟦BlueDoorUpstairs14⟧</keyMaterial>
    </sharedKey>
  - |2-
    <Host>ftp.example.org</Host>
    <User>uploads</User>
    <Pass encoding="base64">⟦{b19}=⟧</Pass>
  # SQL
  - 'CREATE ROLE reporting WITH LOGIN PASSWORD ''⟦{b20}⟧'' CONNECTION LIMIT 10;'
  - |2-
    mysql> CREATE USER 'shop'@'%' IDENTIFIED BY '⟦Cart&Horse55⟧';
    Query OK, 0 rows affected (0.02 sec)
  - 'ALTER USER ''root''@''localhost'' IDENTIFIED WITH caching_sha2_password BY ''⟦{b18}⟧'';'
  - |2-
    CREATE LOGIN etl_svc WITH PASSWORD = N'⟦Night$hift_204⟧', CHECK_POLICY = OFF;
    GO
  - 'alter user hr_app identified by ⟦Maple_Syrup81⟧ account unlock;'
  - 'CREATE USER MAPPING FOR app SERVER legacy OPTIONS (user ''bridge'', password ''⟦{b16}⟧'');'
  - 'INSERT INTO integrations (name, api_key, enabled) VALUES (''carrier'', ''⟦{b36}⟧'', true);'
  - 'UPDATE settings SET value = ''⟦{h48}⟧'' WHERE name = ''webhook_secret'';'
  - |2-
    CHANGE REPLICATION SOURCE TO
      SOURCE_HOST='db1.example.com',
      SOURCE_USER='repl',
      SOURCE_PASSWORD='⟦copyc4t-relay⟧';
  - |2-
     id |  client   |            api_token
    ----+-----------+----------------------------------
      3 | warehouse | ⟦{b32}⟧
    (1 row)
  - 'CREATE SECRET lake (TYPE s3, KEY_ID ''analytics'', SECRET ''⟦{b40}⟧'', ENDPOINT ''s3.example.com'');'
  - |2-
    sqlite> PRAGMA key = '⟦seven tired lighthouses⟧';
    ok
  # Shell
  - |2-
    export AWS_SECRET_ACCESS_KEY=⟦{b14}/{b25}⟧
    export AWS_REGION=eu-west-1
  - 'PGPASSWORD=''⟦f1g&Thistle⟧'' pg_dump -h db.example.com -U backup -Fc inventory > inventory.dump'
  - ': "${ADMIN_PASSWORD:=⟦Puffin-Rock-31⟧}"'
  - |2-
    API_TOKEN="${API_TOKEN:-⟦{b32}⟧}"
    BASE_URL="${BASE_URL:-https://api.example.com}"
  - 'echo ''⟦{w36}⟧'' | docker login registry.example.com -u ci --password-stdin'
  - 'echo "deploy:⟦Kayak9!north⟧" | sudo chpasswd'
  - 'set -gx TRANSLATE_AUTH_KEY ⟦{h8}-{h4}-{h4}-{h4}-{h12}:fx⟧'
  - |2-
    + cd /srv/backup
    + export RESTIC_PASSWORD=⟦{b30}⟧
    + restic snapshots --latest 1
  - |2-
    declare -x LOGNAME="runner"
    declare -x NEXUS_CREDS="publisher:⟦{b20}⟧"
    declare -x OLDPWD="/home/runner"
  - 'printf ''%s'' "⟦{h64}⟧" > /etc/relay/hmac.secret && chmod 600 /etc/relay/hmac.secret'
  - 'sudo -S systemctl restart nginx <<< ''⟦marmalade1987⟧'''
  - 'sed -i ''s/^MAIL_PASSWORD=.*/MAIL_PASSWORD=⟦{b16}⟧/'' .env'
  - |2-
    $ printenv VAULT_TOKEN
    ⟦hvs.{w90}⟧
  # PowerShell
  - '$env:SEARCH_ADMIN_KEY = "⟦{b52}⟧"'
  - |2-
    $pw = ConvertTo-SecureString '⟦Granite!Owl2026⟧' -AsPlainText -Force
    $cred = New-Object System.Management.Automation.PSCredential('EXAMPLE\svc_sync', $pw)
  - 'Invoke-RestMethod -Uri https://api.example.com/v1/devices -Headers @{ Authorization = "Bearer ⟦{w52}⟧"; Accept = ''application/json'' }'
  - '[Environment]::SetEnvironmentVariable(''BUILD_API_TOKEN'', ''⟦{b40}⟧'', ''User'')'
  - 'Invoke-Sqlcmd -ServerInstance sql.example.com -Username sa -Password ''⟦Tr1cky#Badger⟧'' -Query ''SELECT @@VERSION'''
  - |2-
    param(
        [string]$Tenant = 'example.com',
        [string]$ClientSecret = '⟦{b3}8Q~{w34}⟧'
    )
  - 'Publish-Module -Name Example.Tools -NuGetApiKey ⟦oy2{b43}⟧ -Verbose'
  - |2-
    $body = @{
        grant_type    = 'client_credentials'
        client_id     = 'inventory-sync'
        client_secret = '⟦{w40}⟧'
    }
  - 'PS C:\> net use Z: \\files.example.com\scans /user:EXAMPLE\scanner ⟦Paper-Jam-404⟧'
  - |2-
    PS C:\src> Get-ChildItem Env:*PAT
    Name                           Value
    ----                           -----
    AZURE_DEVOPS_EXT_PAT           ⟦{b52}⟧
  - '"⟦Cobalt*Fence73⟧" | ConvertTo-SecureString -AsPlainText -Force | Export-Clixml .\svc.xml'
  - '$client.Credentials = [System.Net.NetworkCredential]::new("alerts@example.com", "⟦{b16}⟧")'
  # Command flags
  - 'mysqldump -h db.example.com -u backup -p⟦Acorn5tash⟧ --single-transaction shop > shop.sql'
  - 'curl -u admin:⟦{b20}⟧ -T build.zip https://repo.example.com/artifacts/'
  - 'sshpass -p ''⟦raspberry-Jam!2⟧'' ssh pi@sensor3.example.net uptime'
  - 'redis-cli -h cache.example.com -a ⟦{b32}⟧ --no-auth-warning INFO memory'
  - 'kubectl -n billing create secret generic gateway --from-literal=user=billing --from-literal=signing-key=⟦{h40}⟧'
  - 'openssl pkcs12 -export -in site.crt -inkey site.key -out site.p12 -passout pass:⟦Envelope88⟧'
  - 'keytool -importcert -alias rootca -file ca.pem -keystore trust.jks -storepass ⟦j4vaBeanbag⟧ -noprompt'
  - |2-
    az login --service-principal \
      -u http://deploy.example.com \
      -p ⟦{w40}⟧ \
      --tenant example.com
  - 'ldapsearch -x -H ldaps://ldap.example.org -D "cn=reader,dc=example,dc=org" -w ⟦Tree_Walker6⟧ "(uid=test1)"'
  - 'helm upgrade --install dash charts/dash --set ingress.enabled=true,auth.adminPassword=⟦{b18}⟧ -n monitoring'
  - 'tunnel    2217  0.3  0.4 1261400 35120 ?  Ssl  08:02  1:14 /usr/local/bin/tunneld run --token ⟦{w72}⟧'
  - 'mvn -B verify sonar:sonar -Dsonar.host.url=https://sonar.example.com -Dsonar.login=⟦{h40}⟧'
  - 'gh secret set RELEASE_SIGNING --body "⟦{b44}⟧" --repo example/widgets'
  # Name and value on two lines
  - |2-
            - name: DB_PASSWORD
              value: "⟦{b20}⟧"
  - |2-
    "name": "PAYMENTS_API_SECRET",
    "value": "⟦{w44}⟧"
  - |2-
    <key>APIToken</key>
    <string>⟦{h40}⟧</string>
  - |2-
    <name>fs.s3a.secret.key</name>
    <value>⟦{b40}⟧</value>
  - |2-
    "ParameterKey": "MasterUserPassword",
    "ParameterValue": "⟦Heron4Breakfast⟧"
  - |2-
    set {
      name  = "config.bindPassword"
      value = "⟦{b22}⟧"
    }
  - |2-
    Client secret
    ⟦{w48}⟧
  - |2-
    Username:
      frontdesk
    Password:
      ⟦Bellhop-2291⟧
  - |2-
      - key: SESSION_SECRET
        value: ⟦{h64}⟧
  - |2-
    Name  : StorageAccessKey
    Value : ⟦{b86}==⟧
  - |2-
    --boundary42
    Content-Disposition: form-data; name="password"

    ⟦sunflower_Dune7⟧
    --boundary42--
  - |2-
    - value: ⟦{b32}⟧
      name: INGEST_TOKEN
  # ini, toml and env files
  - |2-
    [client]
    user = nightly
    password = ⟦Owl;at;3am⟧
    host = db.example.com
  - |2-
    //npm.example.com/:_authToken=⟦{b44}⟧
    always-auth=true
  - |2-
    APP_ENV=production
    APP_KEY=⟦base64:{b43}=⟧
    APP_DEBUG=false
  - |2-
    [[outputs.influxdb_v2]]
      urls = ["https://influx.example.com"]
      token = "⟦{w86}==⟧"
      bucket = "sensors"
  - |2-
    spring.mail.username=notifications
    spring.mail.password=⟦carrierPigeon#4⟧
  - 'machine files.example.org login mirror password ⟦{b18}⟧'
  - |2-
    $ cat ~/.pgpass
    db.example.com:5432:*:migrator:⟦Geese-Fly-South8⟧
  - |2-
    [Interface]
    Address = 10.44.0.7/32
    PrivateKey = ⟦{b43}=⟧
  - |2-
    [Service]
    User=photos
    Environment="JWT_SIGNING_KEY=⟦{w50}⟧" "PORT=8410"
  - |2-
    # old one, keep until Friday
    # SMS_AUTH=⟦{h32}⟧
    SMS_SENDER=Example
  - |2-
    deploy/.env.staging:12:ENCRYPTION_KEY='⟦{h64}⟧'
    deploy/.env.staging:13:LOG_LEVEL=info
  - |2-
    [nas]
    type = sftp
    host = nas.example.net
    user = archive
    pass = ⟦{w38}⟧
  - |2-
    vrrp_instance VI_1 {
        authentication {
            auth_type PASS
            auth_pass ⟦fl0atIP⟧
        }
    }
  # Source code
  - |2-
    with smtplib.SMTP_SSL("smtp.example.com", 465) as smtp:
        smtp.login("reports@example.com", "⟦Inkwell-90210x⟧")
  - 'SECRET_KEY = os.environ.get("DJANGO_SECRET_KEY", "⟦{b12}!{b9}^{b14}({b12}⟧")'
  - 'const token = jwt.sign({ sub: user.id }, ''⟦{b32}⟧'', { expiresIn: ''2h'' });'
  - 'const apiKey: string = process.env.MAPS_KEY ?? `⟦{w39}⟧`;'
  - 'var webhookSecret = []byte("⟦{h40}⟧")'
  - 'Connection c = DriverManager.getConnection("jdbc:postgresql://db.example.com/hr", "hr", "⟦Stapler!Red3⟧");'
  - 'const ACCESS_TOKEN: &str = "⟦{b48}⟧";'
  - |2-
    define( 'DB_USER', 'wp_site' );
    define( 'DB_PASSWORD', '⟦{b8}%{b7}⟧' );
  - |2-
    ActionMailer::Base.smtp_settings = {
      :user_name => 'postmaster@example.org',
      :password  => '⟦{h32}⟧',
    }
  - |2-
    #define WIFI_SSID "greenhouse"
    #define WIFI_PASS "⟦tomatoesinjune⟧"
  - 'request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", "⟦{w60}⟧");'
  - |2-
    signingConfigs {
        release {
            keyAlias 'upload'
            storePassword '⟦Dr0idPantry⟧'
        }
    }
  - 'resp = requests.get(url, auth=("svc-audit", "⟦{b24}⟧"), timeout=10)'
  # Logs
  - |2-
    2026-01-14T09:21:07.442Z  WARN 1 --- [main] .s.s.UserDetailsServiceAutoConfiguration :

    Using generated security password: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - '198.51.100.24 - - [03/Feb/2026:11:40:52 +0000] "GET /feed.xml?user=81&api_key=⟦{h32}⟧ HTTP/1.1" 200 5120 "-" "feedreader/2.1"'
  - |2-
    [I 10:02:33.118 ServerApp] Jupyter Server is running at:
    [I 10:02:33.118 ServerApp] http://localhost:8888/lab?token=⟦{h48}⟧
  - 'time=2026-03-02T17:45:10Z level=debug msg="connecting to broker" user=telemetry password=⟦{b14}⟧ tls=true'
  - '2026-02-11 06:30:15+00:00 [Note] [Entrypoint]: GENERATED ROOT PASSWORD: ⟦{b32}⟧'
  - '[Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ⟦{b4}>{b3};{b3}⟧'
  - 'DEBUG http.client: send: b''grant_type=password&username=tester&password=⟦Pebble%21Beach6⟧&scope=openid'''
  - 'ERROR worker: upstream rejected request: invalid API key ''⟦{b36}⟧'' (status 401)'
  - |2-
    Unseal Key 1: ⟦{b44}⟧
    Unseal Key 2: ⟦{b44}⟧

    Initial Root Token: ⟦hvs.{b24}⟧
  - |2-
    Response: 331 Please specify the password.
    Command:  PASS ⟦upl0adDock⟧
    Response: 230 Login successful.
  - 'INFO  c.e.sync.Startup - loaded DbConfig(host=db.example.com, port=5432, user=sync, pwd=⟦Echo-Valley-12⟧, poolSize=8)'
  - 'E       AssertionError: assert Settings(region=''eu'', secret_key=''⟦{w42}⟧'', retries=3) == Settings(region=''eu'', secret_key=None, retries=3)'
  # Prose
  - 'The staging admin password is ⟦Copper!Finch29⟧, can you log in and check why the export button is greyed out?'
  - 'here''s my api key ⟦{b40}⟧ just put it wherever it needs to go'
  - 'You can sign in to the demo site with reviewer@example.com / ⟦LookAround#5⟧ until Monday.'
  - 'I rotated the webhook secret. The new value is `⟦{h48}⟧`; the old one stops working at noon.'
  - 'wifi in the meeting room is Example-Guest, pw ⟦biscuitsandtea⟧'
  - 'Use ⟦{w44}⟧ as the bearer token when you call the sandbox.'
  - |2-
    - **Host:** bastion.example.com
    - **User:** contractor
    - **Password:** ⟦Drawbridge_77⟧
  - 'The passphrase for the backup archive is "⟦violet tractor sings badly⟧" (with the spaces).'
  - 'ok I changed the root password to ⟦n3wLeaf$pring⟧ so try the playbook again'
  - 'Das Passwort für den Testserver lautet ⟦Regenschirm!48⟧, Benutzer ist wartung.'
  - |2-
    | System | Login | Password |
    |---|---|---|
    | Label printer | admin | ⟦St1ckyRoll⟧ |
  - 'If it asks for a one-time code, the TOTP seed for the shared test account is ⟦{u32}⟧.'
  # Vendor tokens and private keys
  - |2-
    $ gh auth token
    ⟦gho_{b36}⟧
  - 'tried again with ⟦github_pat_{b22}_{b59}⟧ and still get a 403 on push'
  - 'client = WebClient("⟦xoxb-{d12}-{d13}-{b24}⟧")'
  - 'stripe.api_key = "⟦sk_live_{b99}⟧"'
  - 'ANTHROPIC_API_KEY=⟦sk-ant-api03-{w93}AA⟧ python summarise.py notes/'
  - 'llm = make_client("⟦sk-proj-{w120}⟧", timeout=60)'
  - 'curl -d ''{"text":"deploy finished"}'' https://hooks.slack.com/services/⟦T{u10}/B{u10}/{b24}⟧'
  - |2-
    Access key ID,Secret access key
    ⟦AKIA{u16}⟧,⟦{b40}⟧
  - 'curl -s "https://api.telegram.org/bot⟦{d10}:AA{w33}⟧/getUpdates"'
  - |2-
    from huggingface_hub import login
    login("⟦hf_{b34}⟧")
  - |2-
    -----BEGIN OPENSSH PRIVATE KEY-----
    ⟦{b70}
    {b70}
    {b70}
    {b42}==⟧
    -----END OPENSSH PRIVATE KEY-----
  - |2-
    "type": "service_account",
    "private_key": "-----BEGIN PRIVATE KEY-----\n⟦MIIE{b60}\n{b64}\n{b64}\n{b22}==⟧\n-----END PRIVATE KEY-----\n",
    "client_email": "uploader@example.com"
  - |2-
    # created: 2026-01-20T12:14:09Z
    ⟦AGE-SECRET-KEY-1{u58}⟧
harmless:
  # Hashes and ids
  - |2-
    commit 7c41e9b0d25f83a6c1904e7db3f5a2680c9d41ef
    Author: Build Bot <bot@example.com>

        Refresh the token before it expires
  - |2-
    Digest: sha256:4be1a07c93d85f26e0b7c4419a6d3f58e27c0b91d4a6f3385c7e2d10b9f864a3
    Status: Downloaded newer image for registry.example.com/auth-proxy:2.4
  - |2-
    "node_modules/js-tokens": {
      "version": "4.0.0",
      "integrity": "sha512-Qm7cT1vXk0PzR4eLw9HsY2nBd6JfUa3GiO8oVt5ErKx+1NyMbC7hZq0WlD4sFp/9AuTj2gXe6IvRk3LmS8dYcw=="
    }
  - |2-
    x-request-id: 5f0c8a2e-71b4-4d93-a6e8-2c9b30d7f145
    etag: W/"a3f1-9KdT0xqLm2VbR7sYpE4uHc"
  - 'traceparent: 00-8e3b61f4a9c2470db5176e0f3c8d92a4-61d7c0b39f2e845a-01'
  - |2-
    CONTAINER ID   IMAGE            STATUS       NAMES
    c81f4d07a3be   keycloak:25.0    Up 3 hours   auth
  - 'golang.org/x/oauth2 v0.21.0 h1:Zr4kP8wN1cTq6VbY3mJe0XsLd9GhA2uFo7iKx5RtBnE='
  - 'UUID=b27e90c4-3a5d-4f18-9c62-e04d7a1b8f53 /data ext4 defaults,noatime 0 2'
  - |2-
    $ md5sum passwords-policy.pdf
    e6a40f9d1b7c3258a0d4f7e93c15b862  passwords-policy.pdf
  - 'Idempotency-Key: 0d9a47e1-c6b3-4825-bf70-93e5a1c8d264'
  - |2-
    "InstanceId": "i-0b73e5d19a4c682f0",
    "ImageId": "ami-04c9e2a71f8d3b566",
    "KeyName": "ops-bastion"
  - 'Cache restored from key: Linux-pip-93c0e7a15d4b8f26c7a1e09d3b5f4862a7d1c3e5'
  - '{"id":"cus_Qk7Tz2LmXa91Rd","object":"customer","default_source":null,"livemode":false}'
  - '/nix/store/8k2vq0w7d1zr5m9xhcb4n6jfy3lsagp1-libsecret-0.21.4'
  - 'dist/assets/PasswordReset-Bq7xK2dM.js   4.12 kB │ gzip: 1.63 kB'
  - |2-
    AZURE_TENANT_ID=6a1d83f0-2be7-49c5-8d34-f7c09e5b21a6
    AZURE_CLIENT_ID=d94c2e17-80fa-4b63-a5c1-37e8b0f6d429
  - '{ _id: ObjectId(''65f2c8a1d73e4b09a5c61e7f''), type: ''password_changed'', account: 1182 }'
  - |2-
    revision = "a94e1c7d03b6"
    down_revision = "5d28f0b7e413"
  - '- uses: example/setup-vault@3e8d1b6a70c4f925d8b3a01e6c7f42d95b0a8e13 # v2.1.0'
  - 'Message-ID: <20260211093015.4F7A21C0B93@mail.example.org>'
  - 'kms_key_id = "arn:aws:kms:eu-west-1:111122223333:key/91c5e0a7-4d2b-46f8-b3a9-0e7d6c18f524"'
  - '{"items":[],"next_cursor":"b2Zmc2V0OjIwMDtzb3J0OmNyZWF0ZWQ=","has_more":true}'
  - |2-
    NAME                             READY   STATUS    RESTARTS   AGE
    token-service-7d9c6b5f48-x2kqp   1/1     Running   0          4d2h
  - |2-
    [[package]]
    name = "secrecy"
    version = "0.8.0"
    checksum = "2d70c4e9a81b35f6d0e47a92c3b8f15e6a09d7c41b2e83f5a6c0d94e7b1f3a28"
  - 'Order 01HV7K3QZ8M4T6B2XN9RD5WCJE shipped, tracking number EX482915730GB.'
  # References to variables and stores
  - 'password: ${{ secrets.REGISTRY_PASSWORD }}'
  - 'curl -H "Authorization: Bearer $ACCESS_TOKEN" https://api.example.com/v1/me'
  - 'DATABASE_URL=postgres://${DB_USER}:${DB_PASSWORD}@db:5432/${DB_NAME}'
  - |2-
    - name: DB_PASSWORD
      valueFrom:
        secretKeyRef:
          name: orders-db
          key: password
  - 'login_password: "{{ vault_mysql_root_password }}"'
  - 'master_password = random_password.db.result'
  - 'export GITHUB_TOKEN="$(gh auth token)"'
  - ': "${API_SECRET:?API_SECRET must be set}"'
  - '<password>${env.MAVEN_REPO_PASSWORD}</password>'
  - 'Connect-Service -Credential $cred -ApiKey $env:SERVICE_API_KEY'
  - 'POSTGRES_PASSWORD_FILE: /run/secrets/pg_password'
  - 'password: <%= ENV.fetch("APP_DATABASE_PASSWORD") %>'
  - 'SMTP_PASSWORD=op://Engineering/mailer/password'
  - 'signtool sign /f release.pfx /p %CERT_PASSWORD% setup.exe'
  - 'api-token: {{ .Values.agent.apiToken | b64enc | quote }}'
  - 'MasterUserPassword: !Sub ''{{resolve:secretsmanager:${DbSecret}:SecretString:password}}'''
  - 'mysql -u "$MYSQL_USER" -p"$MYSQL_PASSWORD" -e ''SHOW DATABASES'''
  - 'ALTER ROLE app WITH PASSWORD :''new_password'';'
  - 'withCredentials([string(credentialsId: ''npm-publish-token'', variable: ''NPM_TOKEN'')]) {'
  - 'docker build --secret id=npmrc,src=$HOME/.npmrc -t web:dev .'
  - '"ClientSecret": "@Microsoft.KeyVault(VaultName=example-prod;SecretName=portal-client)"'
  - 'openssl rsa -in server.key -passin env:KEY_PASSPHRASE -check -noout'
  # Placeholders and masked values
  - 'API_KEY=your-api-key-here'
  - 'Authorization: Bearer <access token>'
  - 'postgresql://USER:PASSWORD@HOST:PORT/DATABASE'
  - |2-
    # Copy to .env and fill in
    SESSION_SECRET=
    SMTP_PASSWORD=
    SMTP_PORT=587
  - 'Parameters: {"email"=>"test@example.com", "password"=>"[FILTERED]"}'
  - |2-
      + password = (sensitive value)
      + username = "ledger"
  - |2-
    Logged in to git.example.com as release-bot
    Token: ********************
  - 'client_secret: REPLACE_WITH_CLIENT_SECRET'
  - 'export SERVICE_TOKEN=xxxxxxxxxxxxxxxxxxxxxxxx'
  - 'Looking in indexes: https://ci:****@pypi.example.com/simple'
  - |2-
    client-certificate-data: DATA+OMITTED
    client-key-data: DATA+OMITTED
    token: REDACTED
  - 'Usage: syncctl login [--user NAME] [--password PASSWORD] [--token TOKEN]'
  - '{"username": "string", "password": "string", "remember": true}'
  - 'client = Client(api_key="...")'
  - 'CREATE USER app IDENTIFIED BY ''<choose a strong password>'';'
  - '<input type="password" name="password" placeholder="At least 12 characters" autocomplete="new-password">'
  - |2-
    Data
    ====
    password:  24 bytes
    token:     64 bytes
  - '{"password": null, "apiKey": "", "useKeychain": true}'
  # Talk about passwords and tokens
  - 'The password is stored in the team vault, so ask whoever is on call for access.'
  - 'I think the token is expired; the API started returning 401 right after lunch.'
  - 'FATAL:  password authentication failed for user "reporting"'
  - 'ERROR 1045 (28000): Access denied for user ''shop''@''localhost'' (using password: YES)'
  - 'Passwords must be 12-128 characters long and are hashed with Argon2id.'
  - 'The secret to fast builds is keeping the dependency layer unchanged.'
  - |2-
    Enter passphrase (empty for no passphrase):
    Enter same passphrase again:
  - 'SyntaxError: Unexpected token ''<'', "<!DOCTYPE "... is not valid JSON'
  - 'fix(auth): stop writing refresh tokens to the debug log (#2417)'
  - 'GitHub personal tokens start with ghp_ or github_pat_, and Slack bot tokens start with xoxb-.'
  - 'WWW-Authenticate: Bearer realm="api", error="invalid_token", error_description="The access token expired"'
  - 'Feb 12 04:11:53 edge1 sshd[9120]: Failed password for invalid user oracle from 203.0.113.77 port 51844 ssh2'
  - 'Rotation steps: create a second API key, deploy it, watch for errors for an hour, then revoke the first.'
  - 'Basic authentication sends the user name and password base64-encoded, which is not encryption.'
  - 'Error from server (NotFound): secrets "grafana-admin-v2" not found'
  - |2-
    Password: required, must differ from the previous five
    Token: optional, only for accounts with two-factor enabled
  - 'WARNING! Using --password via the CLI is insecure. Use --password-stdin.'
  - 'My password was changed yesterday and now the VPN client keeps prompting me.'
  - 'tests/test_auth.py::test_password_reset_token_is_single_use PASSED       [ 62%]'
  - 'The key is idempotency: running the migration twice must leave the same rows.'
  - |2-
    [sudo] password for deploy:
    Sorry, try again.
  - 'Second pass: 1840 tokens merged, 12 keys renamed, nothing left to review.'
  # Code that reads or handles secrets
  - 'api_key = os.environ["WEATHER_API_KEY"]'
  - 'const token = req.headers.authorization?.replace(/^Bearer /, '''');'
  - |2-
    password = getpass.getpass("Database password: ")
    conn = psycopg.connect(host=host, user=user, password=password)
  - |2-
    type Config struct {
        ClientSecret string `json:"client_secret" env:"CLIENT_SECRET"`
        TokenURL     string `json:"token_url"`
    }
  - |2-
    @Value("${mail.password}")
    private String mailPassword;
  - 'let secret = std::fs::read_to_string(&args.secret_file)?.trim().to_owned();'
  - |2-
    interface Credentials {
      username: string;
      password: string;
      accessToken?: AccessToken;
    }
  - '$password = Read-Host -Prompt ''Password'' -AsSecureString'
  - 'session_token = secrets.token_urlsafe(32)'
  - |2-
    if (!password_verify($_POST['password'], $row['password_hash'])) {
        return deny();
    }
  - 'var apiKey = builder.Configuration["Payments:ApiKey"];'
  - 'headers = {"Authorization": f"Bearer {self._token}", "Accept": "application/json"}'
  - 'JWT_SECRET=$(openssl rand -hex 32)'
  - 'SELECT id FROM api_clients WHERE token_hash = $1 AND revoked_at IS NULL;'
  - |2-
    CREATE TABLE accounts (
      id bigserial PRIMARY KEY,
      password_digest varchar(255) NOT NULL,
      reset_token char(64)
    );
  - 'const [password, setPassword] = useState('''');'
  - 'public static final String KEY_ACCESS_TOKEN = "access_token";'
  - 'kubectl get secret dash-admin -o jsonpath=''{.data.password}'' | base64 -d | pbcopy'
  - |2-
    if pem.startswith("-----BEGIN PRIVATE KEY-----"):
        return load_pkcs8(pem)
  - 'res.cookie(''session'', sessionId, { httpOnly: true, secure: true, sameSite: ''lax'' });'
  - 'config.secret_key = Rails.application.credentials.dig(:devise, :secret_key)'
  - |2-
    token = lexer.next_token();
    if (token.kind == TOKEN_EOF) break;
  - |2-
    this.clientSecret = options.clientSecret;
    this.privateKey = await importPKCS8(options.pem, 'RS256');
  - 'await page.getByLabel(''Password'').fill(testUser.password);'
  # Settings with suggestive names
  - |2-
    max_tokens: 4096
    tokenizer: cl100k_base
    pad_token: "<|endoftext|>"
  - |2-
    PasswordAuthentication no
    PubkeyAuthentication yes
    AuthorizedKeysFile .ssh/authorized_keys
  - |2-
    ACCESS_TOKEN_TTL=15m
    REFRESH_TOKEN_TTL_SECONDS=1209600
  - |2-
    tls:
      - hosts: [shop.example.com]
        secretName: shop-example-com-tls-2026
  - |2-
    proxy_pass http://127.0.0.1:8080;
    fastcgi_pass unix:/run/php/php8.3-fpm.sock;
  - |2-
    "token_endpoint": "https://id.example.com/oauth2/v1/token",
    "token_endpoint_auth_method": "client_secret_basic"
  - 'password_encryption = scram-sha-256'
  - 'ssl_certificate_key /etc/ssl/private/www.example.com.key;'
  - |2-
    key.serializer=org.apache.kafka.common.serialization.StringSerializer
    partition.key=customer_id
  - '{ "key": "ctrl+shift+f12", "command": "editor.action.peekImplementation" }'
  - |2-
    PASS_MAX_DAYS   90
    PASS_MIN_DAYS   1
    PASS_WARN_AGE   14
  - |2-
    permissions:
      contents: read
      id-token: write
  - |2-
    AUTH_USER_MODEL = "accounts.Member"
    PASSWORD_RESET_TIMEOUT = 3600
  - |2-
    tolerations:
      - key: node-role.kubernetes.io/control-plane
        effect: NoSchedule
  - |2-
    SESSION_COOKIE_NAME=__Host-portal
    API_KEY_HEADER=X-Api-Key
  - |2-
    backend "s3" {
      bucket = "example-tfstate"
      key    = "network/eu-west-1/terraform.tfstate"
    }
  - |2-
    <add key="PasswordMinLength" value="12" />
    <add key="AuthMode" value="Windows" />
  - |2-
    - name: TOKEN_AUDIENCE
      value: inventory-api
  - |2-
    passwd:         files systemd
    shadow:         files
  - |2-
    PWD=/home/dev/projects/gateway
    SSH_AUTH_SOCK=/tmp/ssh-Xk29fQ7bLm/agent.4182
  - |2-
    "jsonwebtoken": "^9.0.2",
    "passport": "0.7.0",
    "next-auth": "5.0.0-beta.19"
  - 'fetch(''/api/cart'', { credentials: ''same-origin'' });'
  - |2-
    "forgotPassword": "Forgot your password?",
    "password": "Password",
    "invalidToken": "This link is no longer valid."
  - |2-
    [credential]
        helper = cache --timeout=7200
  - 'ffmpeg -i talk.mov -c:v libx264 -b:v 2M -pass 2 -passlogfile run01 -keyint_min 48 talk.mp4'
  - 'aws secretsmanager describe-secret --secret-id prod/checkout/db-2026'
  - 'Set-Cookie: theme=dark; Path=/; Max-Age=31536000'
  - '"usage": {"input_tokens": 18234, "output_tokens": 911, "cache_read_input_tokens": 1048576}'
  - |2-
    auth_type = oidc
    secret_backend = vault
    key_algorithm = ECDSA_P256
    bypass_cache = false
  - |2-
    Access-Control-Allow-Headers: Authorization, Content-Type, X-CSRF-Token
    Access-Control-Allow-Credentials: true
  # Public keys and fingerprints
  - 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKp3Vw8rT0bXq5nLz7YhC2mEd9GfJ4sUa1oRi6NxBtQe deploy@ci.example.com'
  - |2-
    ED25519 key fingerprint is SHA256:t7RkQ2vYx9LbM0cWz4HnE6aPj1UfD8sGo3iVe5XyNqA.
    Are you sure you want to continue connecting (yes/no/[fingerprint])?
  - |2-
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEAx4Tn8QbV1kRz6LcY0wHf3JmPa9sDe7UgN2oXi5KtBvE=
    -----END PUBLIC KEY-----
  - |2-
    [Peer]
    PublicKey = h8Wc2NqZ5vKx0RtLb7YeM3uGd1sPj9AfT4oXi6EnVkQ=
    Endpoint = vpn.example.net:51820
  - |2-
    gpg: Signature made Tue 10 Feb 2026 14:02:11 UTC
    gpg:                using RSA key 4C9E17B2A0D6385F7E21C4B98A03F5D6E1729B4C
    gpg: Good signature from "Example Releases <releases@example.org>"
  - '{"kty":"OKP","crv":"Ed25519","use":"sig","kid":"2026-01-a","x":"Vq3mT8xLc0RbN5zYk2WeH7uJd9FsP1aGo4iXt6KnBvM"}'
  - 'sel1._domainkey.example.com. 3600 IN TXT "v=DKIM1; k=ed25519; p=R2nX7cQw9LtB4vYk0MzHe5JdU8sPa3FgT1oVi6KxNbE="'
  - |2-
    creation_rules:
      - path_regex: secrets/.*\.yaml$
        age: age1x7k3v9qz0m5t2wdr8hn4c6jfy0lsu3gpe9a7d2k5v8qm4tzw6rhs3cjn5f
  - '<assemblyIdentity name="Example.Core" publicKeyToken="7d3a91c0e54b28f6" culture="neutral" />'
  - |2-
    Serial Number: 03:9c:4e:b1:72:d8:0a:65:f3:27:8b:e0
    X509v3 Subject Key Identifier:
        5B:E2:07:9A:C4:31:8D:F6:20:7C:AE:13:94:D8:6F:B0:42:E9:1C:75
  - 'git config --global user.signingkey 8A03F5D6E1729B4C'
  - 'git.example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIB6yHs2Qd9WvN4kTz0XcL7mRf3JgE8uPa5oYi1KnVtCx'
  # Ordinary commands and output
  - |2-
    On branch feature/csv-export
    Your branch is ahead of 'origin/feature/csv-export' by 2 commits.
    nothing to commit, working tree clean
  - |2-
    added 412 packages, and audited 413 packages in 9s
    found 0 vulnerabilities
  - |2-
    Filesystem      Size  Used Avail Use% Mounted on
    /dev/nvme0n1p2  468G  301G  144G  68% /
  - 'mkdir -p build/release && cmake -S . -B build/release -DCMAKE_BUILD_TYPE=Release'
  - 'docker run --rm -p 8080:80 -u 1000:1000 -v "$PWD/site:/usr/share/nginx/html:ro" nginx:1.27'
  - 'ssh -p 2222 -L 5433:localhost:5432 dev@jump.example.com'
  - '======================= 318 passed, 4 skipped in 41.07s ======================='
  - |2-
    Traceback (most recent call last):
      File "/srv/app/report.py", line 88, in build
        total = row["amount"]
    KeyError: 'amount'
  - |2-
    error[E0382]: borrow of moved value: `rows`
      --> src/table.rs:57:20
  - 'Plan: 3 to add, 1 to change, 0 to destroy.'
  - |2-
    64 bytes from 192.0.2.10: icmp_seq=1 ttl=57 time=11.8 ms
    64 bytes from 192.0.2.10: icmp_seq=2 ttl=57 time=12.1 ms
  - |2-
    -rw-r--r-- 1 dev dev  2914 Feb  3 10:17 README.md
    drwxr-xr-x 5 dev dev  4096 Feb  3 10:21 src
  - 'rsync -avz --delete --exclude .cache ./public/ web@www.example.com:/var/www/site/'
  - |2-
    CONFLICT (content): Merge conflict in src/routes/index.ts
    Automatic merge failed; fix conflicts and then commit the result.
  - |2-
    ● nginx.service - A high performance web server
         Active: active (running) since Mon 2026-02-02 07:14:09 UTC; 3 days ago
       Main PID: 812 (nginx)
  - 'ok      example.com/router/internal/match    0.214s  coverage: 91.3% of statements'
  - 'Get-ChildItem -Path C:\Logs -Filter *.log -Recurse | Where-Object Length -gt 10MB | Sort-Object Length'
  - 'Seq Scan on orders  (cost=0.00..18334.00 rows=4821 width=72) (actual time=0.019..96.402 rows=4790 loops=1)'
  - |2-
    HTTP/2 304
    cache-control: public, max-age=600
    vary: Accept-Encoding
  - '203.0.113.9 - - [05/Feb/2026:13:22:41 +0000] "GET /products?page=3&sort=price HTTP/1.1" 200 18211'
  - 'epoch 7/20  loss=0.4128  val_loss=0.4671  lr=3.0e-04  1m52s'
  - 'find . -name ''*.orig'' -mtime +30 -print0 | xargs -0 ls -lh'
  - |2-
    BUILD SUCCESSFUL in 1m 12s
    48 actionable tasks: 11 executed, 37 up-to-date
  - 'Warning  FailedScheduling  42s  default-scheduler  0/5 nodes are available: 5 Insufficient memory.'
  - 'git clone git@git.example.com:platform/scheduler.git && cd scheduler'
  - 'www.example.com.    300    IN    CNAME    edge.example.net.'
  - 'src/cart.ts(41,7): error TS2322: Type ''string'' is not assignable to type ''number''.'
  - |2-
                   total        used        free      shared  buff/cache   available
    Mem:            31Gi        12Gi       4.1Gi       812Mi        15Gi        18Gi
  - 'tar -czf logs-2026-02.tar.gz -C /var/log/app .'
  - 'Successfully installed anyio-4.4.0 h11-0.14.0 httpcore-1.0.5 httpx-0.27.0'
  - 'LISTEN 0      4096       127.0.0.1:6379       0.0.0.0:*    users:(("redis-server",pid=733,fd=6))'
  - |2-
    Requests/sec:  14208.55
    Transfer/sec:      9.31MB
  - '{"level":"info","ts":"2026-02-06T08:00:02Z","msg":"nightly import done","rows":52118,"duration_ms":7340}'
  - 'psql -h db.example.com -p 5432 -U analyst -d bi -c ''\dt sales.*'''
  - |2-
    java.lang.IllegalStateException: Queue full
        at com.example.jobs.Dispatcher.submit(Dispatcher.java:114)
  # Ordinary code and configuration
  - |2-
    def chunks(items, size):
        for start in range(0, len(items), size):
            yield items[start:start + size]
  - 'export const total = (lines) => lines.reduce((sum, l) => sum + l.qty * l.price, 0);'
  - |2-
    resources:
      requests: {cpu: 250m, memory: 256Mi}
      limits: {memory: 512Mi}
  - |2-
    FROM python:3.12-slim
    WORKDIR /app
    COPY . .
    CMD ["python", "-m", "reports"]
  - |2-
    SELECT region, date_trunc('month', placed_at) AS month, sum(total)
    FROM orders
    GROUP BY 1, 2 ORDER BY 2 DESC;
  - |2-
    [tool.ruff]
    line-length = 100
    target-version = "py311"
  - |2-
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.13</version>
    </dependency>
  - '.card:hover { background: #f4f7fb; box-shadow: 0 2px 6px rgba(0, 0, 0, .12); }'
  - '15 2 * * 1-5 /usr/local/bin/rebuild-index >> /var/log/reindex.log 2>&1'
  - |2-
    ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
    defer cancel()
  - '{"compilerOptions": {"target": "ES2022", "strict": true, "outDir": "dist"}}'
  - |2-
    REDIS_URL=redis://cache.example.com:6379/0
    WORKERS=4
    LOG_FORMAT=json
  - |2-
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        node: [20, 22]
  - '<path d="M12 2C6.48 2 2 6.48 2 12s4.48 10 10 10 10-4.48 10-10S17.52 2 12 2z"/>'
  - |2-
    %.o: %.c
    	$(CC) $(CFLAGS) -c $< -o $@
  - |2-
    sku,description,qty,unit_price
    BRK-2210-L,Shelf bracket large,140,3.25
  - 'Server=sql.example.com;Database=Fleet;Integrated Security=True;Encrypt=True'
  - 'let widest = rows.iter().map(|r| r.len()).max().unwrap_or(0);'
  - |2-
    query RecentPosts($first: Int!) {
      posts(first: $first) { title publishedAt }
    }
  - 'SLUG = re.compile(r"^[a-z0-9]+(?:-[a-z0-9]+)*$")'
  - |2-
    node_modules/
    coverage/
    *.pyc
    .DS_Store
  - 'histogram_quantile(0.95, sum by (le, route) (rate(http_request_duration_seconds_bucket[5m])))'
  # Ordinary notes and chat
  - 'Can you split this function in two and add a test for the empty list case?'
  - 'The slowdown comes from an N+1 query in the invoice list; eager loading brings it from 2.4 s to 180 ms.'
  - |2-
    ## 3.2.0
    - Added dark mode
    - Fixed a crash when importing files over 2 GB
  - 'Stand-up moved to 09:45 on Thursday because of the release.'
  - 'TODO: drop the compatibility shim once everyone is on v5.'
  - 'Looks good to me, though I''d rename tmp2 to something that says what it holds.'
  - 'The docs are at https://docs.example.com/guides/getting-started#install-on-linux if you get stuck.'
  - 'I''ve updated the three call sites and rerun the suite; everything is green.'
  - 'Incident summary: the disk on queue-02 filled at 03:12 UTC and consumers stalled for 26 minutes.'
  - |2-
    | Option | Default | Meaning |
    |---|---|---|
    | retries | 3 | Attempts before giving up |
  - 'Steps to reproduce: open two tabs, edit the same note in both, then save the older one.'
  - 'We chose SQLite because the whole data set fits on one machine and there is a single writer.'
  - 'still flaky on windows, probably the path separator again'
  - 'Please send questions about the migration to platform@example.com by 20 March.'
  - 'Der Build läuft wieder, es lag an einer veralteten Abhängigkeit.'
  - 'Roll out to 5% first, wait half an hour, and continue only if the error rate stays flat.'
  - 'This library is released under the Apache License, Version 2.0.'
  - 'The sensor reports every 30 seconds, so a gap longer than two minutes counts as offline.'
  - 'Could we keep the old endpoint for one more release? Two customers still call it.'
  - |2-
    - [x] Write the migration
    - [ ] Backfill existing rows
    - [ ] Remove the feature flag
  # More near misses
  - 'vault kv get -field=password secret/apps/billing/db'
  - 'AADSTS7000222: The provided client secret keys for app ''2f8b4d60-a1c7-4e39-95d2-6b0e7c3a81f4'' are expired.'
  - |2-
    127.0.0.1:6379> KEYS cart:*
    1) "cart:v2:48213"
    2) "cart:v2:50977"
  - '{"Key": "exports/2026/02/part-00017-c3e9a04b.parquet", "Size": 8812044, "StorageClass": "STANDARD"}'
  - 'https://id.example.com/authorize?response_type=code&client_id=web-portal&scope=openid%20profile&prompt=login'
  - 'level=info msg="token refreshed" token_id=4182 expires_at=2026-03-01T12:00:00Z'
  - 'ALTER TABLE sessions ADD CONSTRAINT fk_sessions_token_7c1e FOREIGN KEY (token_id) REFERENCES tokens (id);'
  - 'Switched to a new branch ''fix/SEC-1482-password-reset-rate-limit'''
  - 'src/auth/password.py:42:def check_strength(candidate: str) -> int:'
  - |2-
    :param api_key: Key issued on the account page.
    :param secret: Shared value used to sign each request.
  - 'docker login registry.example.com -u ci --password-stdin < /run/secrets/registry'
  - |2-
    machine_id: 3c7e90a1d45b4f82a6e1b08d9f27c534
    boot_id: e18b5d7a-02c9-4a63-8f41-7d9c3e60b2a5
  - |2-
    --color-token-primary: #1f6feb;
    --color-token-keyword: #cf222e;
  - 'SECRET_KEY is read once at start-up, so restart the workers after changing it.'
  - |2-
    resource "random_password" "db" {
      length  = 32
      special = false
    }
  - '<img alt="" src="data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7">'
  - |2-
    PasswordLastSet      : 1/12/2026 9:14:03 AM
    PasswordNeverExpires : False
    PasswordExpired      : False
  - 'GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/uploader-4f81c7d2a9e0.json'
  - |2-
    lint: PASS
    auth: PASS
    secrets-scan: SKIPPED
  - 'def connect(host, *, password: str | None = None, token: Optional[str] = None):'
