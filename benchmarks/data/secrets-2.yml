# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was adjusted after its errors on this set were read.
secret:
# HTTP headers
- |-
  > GET /v2/orders HTTP/2
  > Host: api.example.com
  > authorization: Bearer ⟦{b48}⟧
  > accept: */*
- 'Authorization: Basic ⟦{w32}⟧'
- 'curl -sS -H "X-Api-Key: ⟦{h32}⟧" https://api.example.com/v1/usage'
- 'curl --header "PRIVATE-TOKEN: ⟦{b20}⟧" "https://git.example.com/api/v4/projects"'
- 'PROXY-AUTHORIZATION: BASIC ⟦{w28}⟧'
- |-
  POST /translate?api-version=3.0 HTTP/1.1
  Ocp-Apim-Subscription-Key: ⟦{h32}⟧
  Content-Type: application/json
- 'http GET inventory.example.com/api/items/ "Authorization:Token ⟦{h40}⟧"'
- |-
  send: b'GET /v3/servers HTTP/1.1\r\nHost: cloud.example.net\r\nX-Auth-Token: ⟦{b44}⟧\r\nAccept: application/json\r\n\r\n'
- 'level=debug msg="outgoing request" headers="map[Accept:[application/json] X-Vault-Token:[⟦hvs.{b24}⟧]]"'
- 'proxy_set_header Authorization "ApiKey ⟦{w56}⟧";'
# Cookies
- '< set-cookie: sessionid=⟦{b32}⟧; HttpOnly; Max-Age=1209600; Path=/; SameSite=Lax'
- 'Cookie: theme=dark; JSESSIONID=⟦{u32}⟧; lang=en'
- 'curl -b "PHPSESSID=⟦{h26}⟧" https://shop.example.com/admin/orders'
- 'Set-Cookie: connect.sid=⟦s%3A{b32}.{b43}⟧; Path=/; HttpOnly'
- "# Netscape HTTP Cookie File\n#HttpOnly_app.example.com\tFALSE\t/\tTRUE\t1893456000\tuser_session\t⟦{b48}⟧"
- '{"cookies":[{"name":"auth_token","value":"⟦{h40}⟧","domain":".example.com","path":"/","httpOnly":true}]}'
- 'document.cookie = "remember_token=⟦{b36}⟧; path=/; secure";'
- 'wget --header="Cookie: grafana_session=⟦{h32}⟧" https://metrics.example.org/api/search'
- |-
  >>> s.cookies
  <RequestsCookieJar[<Cookie session=⟦{b40}⟧ for portal.example.com/>]>
- 'cookie: _ga=GA1.2.48213377.1712000000; access_token=⟦eyJhbGciOiJIUzI1NiJ9.eyJ{b60}.{b43}⟧'
# URLs and connection strings
- 'DATABASE_URL=postgres://billing:⟦Maple-Otter-71⟧@db.example.com:5432/billing'
- 'Connecting to mongodb+srv://etl_user:⟦{b16}⟧@cluster0.example.net/events?retryWrites=true'
- 'celery@worker1 broker: redis://:⟦{b24}⟧@cache.example.internal:6379/0'
- |-
  $ git remote -v
  origin  https://oauth2:⟦{b26}⟧@git.example.com/platform/api.git (fetch)
- 'jdbc:mysql://db.example.com:3306/crm?user=crm_app&password=⟦tundra88fox⟧&useSSL=true'
- 'Server=tcp:sql.example.net,1433;Initial Catalog=Sales;User ID=salesadmin;Password=⟦Qu!etRiver#42⟧;Encrypt=True;'
- 'DefaultEndpointsProtocol=https;AccountName=acmelogs;AccountKey=⟦{w86}==⟧;EndpointSuffix=core.windows.net'
- 'amqps://orders:⟦r4bbit%40Hole%21⟧@mq.example.com:5671/prod'
- '203.0.113.9 - - [11/Mar/2025:09:14:02 +0000] "GET /v1/forecast?city=Oslo&apikey=⟦{h32}⟧ HTTP/1.1" 200 812'
- 'export https_proxy=http://mnovak:⟦Autumn2023x⟧@proxy.example.com:3128'
- 'DRIVER={ODBC Driver 18 for SQL Server};SERVER=dw01;UID=report;PWD=⟦gl4ss.Harbor⟧'
- 'psql "host=pg.example.com dbname=app user=app password=⟦{b18}⟧ sslmode=require"'
- 'https://acmedata.blob.core.windows.net/exports/q3.csv?sv=2022-11-02&sp=r&se=2030-01-01&sig=⟦{b43}%3D⟧'
- 'Endpoint=sb://acme-bus.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=⟦{w43}=⟧'
- 'Redirected to https://app.example.com/callback#access_token=⟦{b52}⟧&token_type=bearer&expires_in=3600'
- 'pip install --index-url https://deploy:⟦{b30}⟧@pypi.example.com/simple acme-core'
- 'db, err := sql.Open("mysql", "shop:⟦w1nterKale⟧@tcp(db:3306)/shop?parseTime=true")'
- 'Post alerts to https://hooks.slack.com/services/T{u10}/B{u10}/⟦{b24}⟧'
- 'sqlplus payroll/⟦Heron_5581⟧@//ora.example.com:1521/PRODPDB'
- 'Reset your password here: https://accounts.example.com/reset?token=⟦{h64}⟧'
# YAML
- |-
  services:
    db:
      image: postgres:16
      environment:
        POSTGRES_USER: wiki
        POSTGRES_PASSWORD: ⟦lanternmoss42⟧
- |-
  environment:
    - MYSQL_DATABASE=blog
    - MYSQL_ROOT_PASSWORD=⟦R00t&Branch!⟧
- |-
  production:
    secret_key_base: ⟦{h128}⟧
- |-
  smtp:
    host: mail.example.com
    user: alerts
    pass: '⟦pine cone 9 ladder⟧'
- 'ansible_become_pass: "⟦Sud0-Wrench77⟧"'
- |-
  grafana:
    adminUser: admin
    adminPassword: ⟦{b22}⟧ # rotate after install
- |-
  oauth:
    client-id: portal-web
    client-secret: >-
      ⟦{b48}⟧
- |-
  scrape_configs:
    - job_name: ledger
      authorization:
        type: Bearer
        credentials: ⟦{b40}⟧
- 'ldap: {bindDN: "cn=svc,dc=example,dc=org", bindPW: "⟦Tr33top$Walk⟧"}'
- |-
  api_keys:
    - ⟦{b32}⟧
  rate_limit: 100
# JSON
- '{"access_token":"⟦{b64}⟧","token_type":"Bearer","expires_in":3599}'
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
      "AccessKey": {
          "UserName": "ci-deploy",
          "Status": "Active",
          "SecretAccessKey": "⟦{w40}⟧"
      }
  }
- '{"level":"debug","msg":"login request","body":"{\"username\":\"priya\",\"password\":\"⟦Mango!Tree19⟧\"}"}'
- '"SecretString": "{\"engine\":\"postgres\",\"username\":\"app\",\"password\":\"⟦{b28}⟧\",\"port\":5432}",'
- |-
  {
    "appId": "6d1f0c52-93ab-4e77-b1c4-20f5a8e3d917",
    "displayName": "sp-terraform",
    "password": "⟦{b5}~{b34}⟧"
  }
- '{"mcpServers":{"tracker":{"command":"npx","env":{"TRACKER_API_KEY":"⟦{b36}⟧"}}}}'
- 'curl -X POST https://api.example.com/login -d "{\"email\":\"jo@example.com\",\"passwd\":\"⟦bikeshed2020⟧\"}"'
- |-
  {'user': 'etl', 'refreshToken': '⟦{b56}⟧', 'scopes': ['read']}
- '"Jwt": { "Issuer": "acme", "SigningKey": "⟦{w44}⟧" }'
# XML
- |-
  <server>
    <id>nexus-releases</id>
    <username>deployer</username>
    <password>⟦Nx!Rel3ase-9⟧</password>
  </server>
- '<add key="PaymentApiKey" value="⟦{b32}⟧" />'
- '<user username="manager" password="⟦catn1pGarden⟧" roles="manager-gui"/>'
- '<wsse:Password Type="PasswordText">⟦Soap&amp;Water58⟧</wsse:Password>'
- |-
  <property>
    <name>javax.jdo.option.ConnectionPassword</name>
    <value>⟦h1veMeadow⟧</value>
  </property>
- '<string name="maps_api_key" translatable="false">⟦AIza{b35}⟧</string>'
- |-
  <key>ClientSecret</key>
  <string>⟦{h40}⟧</string>
- '<Connector port="8443" SSLEnabled="true" keystoreFile="conf/tls.jks" keystorePass="⟦jks-Walnut-33⟧" />'
- '<Credentials><SessionToken>⟦{w120}⟧</SessionToken><Expiration>2025-06-01T12:00:00Z</Expiration></Credentials>'
- '<property name="hibernate.connection.password">⟦sleepyB3ar⟧</property>'
# SQL
- |-
  CREATE USER 'reporting'@'%' IDENTIFIED BY '⟦Chart$4Days⟧';
- |-
  ALTER ROLE app_rw WITH LOGIN ENCRYPTED PASSWORD '⟦{b24}⟧';
- |-
  CREATE LOGIN etl_svc WITH PASSWORD = N'⟦Blue#Canoe2024⟧', CHECK_POLICY = OFF;
- 'ALTER USER hr IDENTIFIED BY ⟦Falcon_9034⟧ ACCOUNT UNLOCK;'
- |-
  CREATE USER MAPPING FOR analyst SERVER warehouse OPTIONS (user 'ro', password '⟦dune7buggy⟧');
- |-
  INSERT INTO api_clients (name, api_key) VALUES ('mobile', '⟦{b40}⟧');
- |-
  ALTER USER 'root'@'localhost' IDENTIFIED WITH caching_sha2_password BY '⟦0ld.Oak.Door⟧';
- |-
  db.createUser({ user: "backup", pwd: "⟦Snap-sh0t-61⟧", roles: ["backup"] })
- |-
  PRAGMA key = '⟦velvet-anchor-plum-204⟧';
- |-
  app=# select name, api_token from integrations;
    name   |            api_token
  ---------+----------------------------------
   billing | ⟦{h32}⟧
  (1 row)
# TOML, INI, properties, env
- |-
  [default]
  region = eu-west-1
  aws_secret_access_key = ⟦{w40}⟧
- |-
  [registries.internal]
  token = "⟦{b32}⟧"
- 'spring.datasource.password=⟦Spr1ng!Thaw⟧'
- '//npm.example.com/:_authToken=⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
- |-
  APP_ENV=production
  APP_KEY=⟦base64:{w43}=⟧
  APP_DEBUG=false
- |-
  [client]
  user=backup
  password=⟦nightowl⟧
- 'machine artifacts.example.com login builder password ⟦{b20}⟧'
- |-
  [Interface]
  Address = 10.8.0.2/32
  PrivateKey = ⟦{w43}=⟧
- |-
  network={
      ssid="Office-5G"
      psk="⟦coffee&Bagels88⟧"
  }
- |-
  # redis.conf
  port 6379
  requirepass ⟦{b32}⟧
- |-
  $ cat ~/.pgpass
  db.example.com:5432:analytics:dana:⟦Gr4ph-paper⟧
- 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="ingest" password="⟦{b26}⟧";'
- 'config/.env.production:14:MAIL_PW=⟦p0stman.Pat⟧'
- |-
  -WEBHOOK_SIGNING_SECRET=
  +WEBHOOK_SIGNING_SECRET=⟦{h48}⟧
- 'Environment="RESTIC_PASSWORD=⟦orbit-tulip-gravel-sonnet⟧"'
# Shell defaults and assignments
- 'DB_PASSWORD="${DB_PASSWORD:-⟦Copper9Kettle⟧}"'
- ': "${API_TOKEN:=⟦{b32}⟧}"'
- 'PGPASSWORD=⟦s1lverBirch⟧ pg_dump -h db.example.com -U app app > app.sql'
- 'set -gx DEPLOY_TOKEN ⟦{b28}⟧'
- 'echo "deploy:⟦Wharf#Rat27⟧" | sudo chpasswd'
# CLI flags
- 'mysql -h db.example.com -u root -p⟦Gravel!Pit5⟧ inventory'
- 'docker login registry.example.com -u ci -p ⟦{b24}⟧'
- 'curl -u admin:⟦Elast1c-band⟧ https://search.example.com:9200/_cluster/health'
- |-
  sshpass -p '⟦r@spberryJam3⟧' ssh pi@sensor.example.net uptime
- 'redis-cli -h cache.example.com -a ⟦{b20}⟧ INFO memory'
- 'az login --service-principal -u 0b7e41d3-5c2a-4f18-9a66-d3c81e07b254 -p ⟦{b40}⟧ --tenant example.onmicrosoft.com'
- 'keytool -list -keystore release.jks -storepass ⟦andr0idPie77⟧'
- 'openssl pkcs12 -export -in cert.pem -inkey key.pem -out site.p12 -passout pass:⟦Exp0rt.Me⟧'
- 'sqlcmd -S sql01 -U sa -P "⟦Str0ng(Tea)Cup⟧" -Q "SELECT @@VERSION"'
- 'ldapsearch -x -D "cn=admin,dc=example,dc=org" -w ⟦dirTree2021⟧ -b dc=example,dc=org'
- 'gh secret set DEPLOY_KEY --body "⟦{b40}⟧"'
- 'kubeadm join cp.example.com:6443 --token ⟦{h6}.{h16}⟧'
- 'helm upgrade --install db bitnami/postgresql --set auth.postgresPassword=⟦Tiller4ever⟧'
- 'mvn sonar:sonar -Dsonar.token=⟦{h40}⟧'
- 'smbclient //files.example.com/share -U "amy%⟦Samba!Beat8⟧"'
- 'gpg --batch --passphrase "⟦seven herons cross slowly⟧" -d backup.tar.gpg'
- 'aws configure set aws_secret_access_key ⟦{w40}⟧ --profile staging'
- 'rabbitmqctl add_user orders ⟦Carr0tPatch⟧'
- 'echo ⟦{b36}⟧ | docker login registry.example.com -u bot --password-stdin'
- 'dotnet nuget push Acme.Core.1.4.0.nupkg -k ⟦{b46}⟧ -s https://nuget.example.com/v3/index.json'
- 'mosquitto_sub -h broker.example.com -u sensor -P ⟦humid1ty99⟧ -t "home/#"'
- 'htpasswd -b /etc/nginx/.htpasswd preview ⟦Sneak-Peek-24⟧'
- 'app      4127  0.3  1.1 812340 91200 ?  Ssl  08:02  0:14 /usr/bin/syncd --listen :8080 --api-key=⟦{b32}⟧'
- 'nmcli dev wifi connect Workshop password ⟦sawdust4days⟧'
- 'vault operator unseal ⟦{w44}⟧'
# Name/value pairs and Kubernetes
- |-
  env:
    - name: DB_PASSWORD
      value: "⟦Pelican-Bay-06⟧"
- |-
  {
    "name": "PAYMENTS_API_TOKEN",
    "value": "⟦{b40}⟧"
  }
- |-
  {
    "ParameterKey": "MasterUserPassword",
    "ParameterValue": "⟦Aur0raNights⟧"
  }
- |-
  - key: SESSION_SECRET
    value: ⟦{h64}⟧
- |-
  Username:
  ops-admin
  Password:
  ⟦Kettle!Drum52⟧
- |-
  Key                  Value
  ---                  -----
  token                ⟦hvs.{b90}⟧
  token_duration       768h
- |-
  variable "db_password" {
    type    = string
    default = "⟦Terra-C0tta-11⟧"
  }
- |-
  apiVersion: v1
  kind: Secret
  metadata:
    name: db-creds
  data:
    password: ⟦{w24}⟧
- |-
  kind: Secret
  metadata:
    name: mailer
  stringData:
    relay: ⟦{b32}⟧
- 'kubectl create secret generic api --from-literal=jwt-secret=⟦{b44}⟧ -n prod'
- |-
  users:
  - name: cluster-admin
    user:
      client-key-data: ⟦LS0tLS1CRUdJTi{w160}⟧
- |-
  Environment:
    LOG_LEVEL:        info
    MINIO_SECRET_KEY: ⟦{b40}⟧
  Mounts:             <none>
- |-
  $ kubectl -n argocd get secret argocd-initial-admin-secret -o jsonpath="{.data.password}" | base64 -d
  ⟦{b16}⟧
- |-
  args:
    - --cookie-secret
    - ⟦{b32}⟧
    - --upstream=http://web:8080
- 'kubectl create secret docker-registry regcred --docker-username=pull --docker-password=⟦{b24}⟧'
# CI logs and startup output
- '2025-02-18T10:41:07.5521390Z   CODECOV_TOKEN: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
- |-
  [Pipeline] sh
  + export NEXUS_PASS=⟦Art1fact!Shelf⟧
  + ./gradlew publish
- 'Step 6/14 : ARG NPM_TOKEN=⟦{b36}⟧'
- '2025-01-09T08:12:44.120301Z 6 [Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ⟦k7;Rw)pzT3e!⟧'
- 'Using generated security password: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧'
- '[I 09:31:12.004 ServerApp] http://127.0.0.1:8888/lab?token=⟦{h48}⟧'
- |-
  Jenkins initial setup is required. An admin user has been created and a password generated.
  Please use the following password to proceed to installation:

  ⟦{h32}⟧
- '##vso[task.setvariable variable=storageKey;issecret=true]⟦{w64}⟧'
- '$ gitlab-runner register --non-interactive --url https://git.example.com --registration-token ⟦{b20}⟧'
- 'DEBUG loaded Settings(host="db", port=5432, user="svc", password="⟦m1stral-Wind⟧", pool_size=5)'
# PowerShell and Windows
- '$pw = ConvertTo-SecureString "⟦W1nter!Garden⟧" -AsPlainText -Force'
- '$env:AZURE_CLIENT_SECRET = "⟦{b40}⟧"'
- |-
  Invoke-RestMethod -Uri $uri -Headers @{ 'x-functions-key' = '⟦{b54}==⟧' }
- 'net user svc_backup ⟦Tape#Drive09⟧ /add'
- '[Environment]::SetEnvironmentVariable("SEARCH_API_KEY", "⟦{h32}⟧", "User")'
- |-
  Invoke-Sqlcmd -ServerInstance sql02 -Username deploy -Password '⟦Migr8te$Now⟧' -InputFile .\up.sql
- 'cmdkey /add:fileserver /user:CORP\lwong /pass:⟦Jade.Lantern4⟧'
- 'setx OCR_API_KEY "⟦{b32}⟧"'
- |-
  PS> Get-ChildItem Env:
  Name                           Value
  ----                           -----
  OCTOPUS_API_KEY                ⟦API-{u28}⟧
  OS                             Windows_NT
- 'signtool sign /f codesign.pfx /p ⟦S1gnHere!⟧ /fd SHA256 setup.exe'
# Source code
- |-
  SECRET_KEY = '⟦django-insecure-{b12}#{b10}(!{b14}^{b10}⟧'
- 'smtp.login("alerts@example.com", "⟦Pigeon-Post-73⟧")'
- 'r = requests.get(url, auth=("svc_reports", "⟦l3dgerLine⟧"), timeout=10)'
- |-
  const jwtSecret = process.env.JWT_SECRET || '⟦{b32}⟧';
- 'private static final String API_SECRET = "⟦{b40}⟧";'
- 'Connection c = DriverManager.getConnection(url, "inventory", "⟦Shelf!Life12⟧");'
- 'var signingKey = []byte("⟦{b32}⟧")'
- 'const AUTH_TOKEN: &str = "⟦{h40}⟧";'
- |-
  define( 'DB_PASSWORD', '⟦wp%Bl0gger_8⟧' );
- 'client.Credentials = new NetworkCredential("ftpuser", "⟦Upl0ad*Dock⟧");'
- '#define WIFI_PASSWORD "⟦greenhouse2022⟧"'
- |-
  Acme::Client.new(:account => 'north', :api_key => '⟦{b30}⟧')
- 'token = os.getenv("METRICS_TOKEN", "⟦{b36}⟧")'
- 'request.setValue("Bearer ⟦{b44}⟧", forHTTPHeaderField: "Authorization")'
- |-
  signingConfigs {
      release {
          keyAlias 'upload'
          keyPassword '⟦Dr0id-Forge⟧'
      }
  }
# Vendor tokens
- 'gh auth token printed ⟦ghp_{b36}⟧'
- 'stripe.api_key = "⟦sk_live_{b48}⟧"'
- 'app = App(token="⟦xoxb-{d12}-{d13}-{b24}⟧")'
- 'the staging worker uses ⟦sk-ant-api03-{b93}AA⟧ for now'
- 'https://api.telegram.org/bot⟦{d10}:AA{b33}⟧/getUpdates'
- 'huggingface-cli login --token ⟦hf_{b34}⟧'
- 'sg = SendGridAPIClient("⟦SG.{b22}.{b43}⟧")'
- 'mirror job runs with ⟦glpat-{b20}⟧, expires in May'
- 'twine upload -u __token__ -p ⟦pypi-AgEIcHlwaS5vcmc{b100}⟧ dist/*'
- |-
  -----BEGIN OPENSSH PRIVATE KEY-----
  ⟦b3BlbnNzaC1rZXktdjEAAAAA{w46}
  {w70}
  {w38}==⟧
  -----END OPENSSH PRIVATE KEY-----
# Prose
- 'The staging admin password is ⟦Tangerine!48⟧, please change it after you log in.'
- 'You can log in to the dashboard as admin / ⟦Harb0urLights⟧'
- 'I reset the password for the deploy user to ⟦crisp-Apple-902⟧ this morning.'
- 'Here is the API key for the sandbox account: ⟦{b32}⟧'
- 'Note: use token ⟦{h40}⟧ when calling the internal billing API.'
- 'vpn creds - user tkim, pw ⟦Tunn3l_vision⟧'
- 'Das Passwort für den Testserver lautet ⟦Sonnen8lume!⟧'
- 'La contraseña de la base de datos es ⟦Naranja#2024⟧'
- 'Mot de passe du compte de service : ⟦Croiss4nt-Chaud⟧'
- '测试环境数据库账号 root,密码:⟦Lianhua@5173⟧'
- "A senha do ambiente de homologação é ⟦Goiaba@731⟧"
- "Пароль от тестового сервера: ⟦Berezka-58x⟧"
- "The archive is encrypted; the passphrase is ⟦walnut-ferry-ozone-tram⟧"
- "otpauth://totp/Acme:ops@example.com?secret=⟦{u32}⟧&issuer=Acme"
- "mongosh --host db.example.com -u reporter -p ⟦Fern.Gully64⟧ --authenticationDatabase admin"
harmless:
# Prose
- 'The password is hashed with argon2id before it reaches the database.'
- 'The token is refreshed five minutes before it expires.'
- 'Ask the on-call engineer for the staging password; it is not in the repo.'
- 'Decision: rotate API keys every 90 days and keep the old key valid for 24h.'
- 'Auth: OAuth2 with PKCE for the SPA, mTLS between services.'
- 'The secret to fast builds here is keeping the Gradle daemon warm.'
- 'Password reset emails go through the notifications-v2 queue.'
- 'Bearer authentication is required on every route except /healthz.'
- 'Key takeaway: never call flush() inside the retry loop.'
- 'Basic auth was removed in v3.2.0; use personal access tokens instead.'
- 'The API key is stored in 1Password under Engineering / Payments.'
- 'fix(auth): reject expired refresh tokens (#4821)'
- 'Passwords must be 12-64 characters and are compared case-sensitively.'
- 'TODO: move the signing secret out of settings.py and into Vault.'
- 'The session cookie is HttpOnly and SameSite=Strict since release 2024.11.'
- 'GitHub classic tokens start with ghp_ and fine-grained ones with github_pat_.'
- 'Das Passwort wird beim ersten Start abgefragt und im Schlüsselbund gespeichert.'
- 'La contraseña es obligatoria y debe tener al menos 12 caracteres.'
- 'Le mot de passe est chiffré avant son enregistrement.'
- '密码至少需要八个字符,登录失败五次后锁定账号。'
# References to variables
- 'curl -H "Authorization: Bearer $API_TOKEN" https://api.example.com/v1/me'
- 'POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}'
- 'NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}'
- 'password: "{{ vault_db_password }}"'
- 'DATABASE_URL=postgres://app:${DB_PASS}@db:5432/app'
- 'export GITHUB_TOKEN=$(gh auth token)'
- 'master_password = random_password.db.result'
- 'password: <%= ENV["DATABASE_PASSWORD"] %>'
- 'echo "$REGISTRY_PASSWORD" | docker login -u ci --password-stdin registry.example.com'
- ': "${API_KEY:?API_KEY must be set}"'
- 'mysql -u app -p"$MYSQL_PWD" app < schema.sql'
- '<password>${env.NEXUS_PASSWORD}</password>'
- '$cred = New-Object PSCredential($user, $securePassword)'
- 'set DB_PASSWORD=%1'
- 'password: {{ .Values.auth.password | b64enc | quote }}'
- '//registry.npmjs.org/:_authToken=${NPM_TOKEN}'
- 'git clone https://gitlab-ci-token:$CI_JOB_TOKEN@git.example.com/team/lib.git'
- 'MasterUserPassword: !Ref DBPassword'
- 'TOKEN="${CLI_TOKEN:-$DEFAULT_TOKEN}"'
- 'openssl rsa -in key.pem -passin env:KEY_PASSPHRASE -check'
# Placeholders and masked values
- 'Authorization: Bearer <access-token>'
- 'OPENAI_API_KEY=your-api-key-here'
- 'postgresql://USER:PASSWORD@HOST:PORT/DBNAME'
- 'password: ********'
- '{"client_secret": "[REDACTED]", "grant_type": "client_credentials"}'
- 'GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
- |-
  # .env.example
  SMTP_PASSWORD=
  SMTP_PORT=587
- '+ password = (sensitive value)'
- 'usage: sync [-h] [--user USER] [--password PASSWORD] [--token TOKEN]'
- 'Set ANTHROPIC_API_KEY=sk-ant-... in your shell profile.'
- 'Connecting to redis://:***@cache:6379/0'
- 'api_key = "REPLACE_WITH_YOUR_KEY"'
- |-
  CREATE USER app WITH PASSWORD '<choose a password>';
- 'curl -u <username>:<password> https://repo.example.com/api/ping'
- |-
  access_key     <not set>    None    None
  secret_key     <not set>    None    None
- 'client-key-data: DATA+OMITTED'
- '[sudo] password for marta:'
- 'Enter passphrase (empty for no passphrase):'
- '{"username": "", "password": "", "token": null}'
- 'Cookie: session=<session id>; csrftoken=<csrf token>'
# Code
- 'api_key = os.environ["SERVICE_API_KEY"]'
- 'const token = await getAccessToken(scopes);'
- 'def login(username: str, password: str, otp: str | None = None) -> Session:'
- |-
  interface Credentials {
    accessKeyId: string;
    secretAccessKey: string;
    sessionToken?: string;
  }
- 'Password string `json:"password,omitempty" validate:"required,min=12"`'
- 'pub api_token: Option<SecretString>,'
- 'self.password = password'
- 'conn = psycopg2.connect(host=cfg.host, user=cfg.user, password=cfg.db_password)'
- 'headers = {"Authorization": f"Bearer {token}"}'
- 'const [password, setPassword] = useState("");'
- 'password = models.CharField(max_length=128)'
- 'secret = secrets.token_urlsafe(32)'
- 'public async Task<User> FindAsync(int id, CancellationToken token = default)'
- 'if (password !== confirmPassword) throw new Error("Passwords do not match");'
- 'private static final String PASSWORD_PARAM = "password";'
- 'const TOKEN_STORAGE_KEY = "acme.auth.token";'
- 'API_KEY_HEADER = "X-Api-Key"'
- '<input type="password" name="password" autocomplete="current-password" required>'
- 'dsn := fmt.Sprintf("%s:%s@tcp(%s)/%s", user, pass, addr, name)'
- 'password: z.string().min(12).max(128),'
- 'PASSWORD_RE = re.compile(r"^(?=.*[A-Z])(?=.*\d).{12,}$")'
- 'fetch(url, { credentials: "same-origin" })'
- 'rows.sort(key=lambda r: r.created_at)'
- 'params.require(:user).permit(:email, :password, :password_confirmation)'
- 'password = getpass.getpass("Password: ")'
- 'let private_key = Ed25519KeyPair::from_pkcs8(&der)?;'
- 'UPDATE users SET password_hash = $1, reset_token = NULL WHERE id = $2;'
- |-
  CREATE TABLE api_keys (
    id BIGSERIAL PRIMARY KEY,
    token VARCHAR(64) NOT NULL,
    secret BYTEA
  );
- 'param([Parameter(Mandatory)][SecureString]$Password)'
- |-
  :param password: the plaintext password to verify
  :param token: optional second-factor token
# Hashes and ids
- |-
  commit 7c41e9a0b35d82f6e1a49c07d5b8f3264ae90c1d
  Author: Lena Ortiz <lena@example.com>

      Add token bucket to the rate limiter
- 'Digest: sha256:3fa81c6e09b7d245e8c1a7304f96bd52c07e4a19d83b65f2a0c9e71d4b58f632'
- '"integrity": "sha512-q7Lm2XvR9cT0bYk4Hn8sWd1PzJ6uEa3GfK5oVi+NxBt7yCr2MhD9lQw0SeU4jZg8AoF1pIb6Tn3XkLv5RcYm/w=="'
- 'x-request-id: 4b9e2d17-80c3-4a5f-b6d1-9e73c0f2a845'
- 'ETag: "a3f09c7e51b24d68903e7fc1b5d2846a"'
- 'Idempotency-Key: 1f6c8a30-d4e2-47b9-a105-6c3e9b82d7f4'
- 'traceparent: 00-8d2c5f1a94e7403bb6a1c09e72f5d438-5e1b7a9c30d4f268-01'
- 'AZURE_TENANT_ID=92d4c7e1-3b60-4f8a-85c2-e17a0d6b39f5'
- 'uses: actions/checkout@5d0e8b3a71c94f26b8e0a4d17c63f92e5b1a08c7 # pinned'
- 'checksum = "e60b4d92a7c1385f0d9e2b74c8a63f15907de4b2c1a85f3e6d0729b4a1c8e53f"'
- 'golang.org/x/oauth2 v0.21.0 h1:Zk3vN8qTb1Xw5RfL0cYh7MdP2sGu9JeA4oKi6WnBxVE='
- 'KmsKeyId: arn:aws:kms:eu-west-1:111122223333:key/7a1e5c94-2d08-4b63-9f70-c48b3e16d2a5'
- 'Terminated instance i-0c7e41b9a25d863f0 in subnet-08b3d6f1e92a475c0'
- 'Charge for customer cus_Qm4Tz8LbW1xKd7 failed, see payment intent pi_3PfR7kLm2Vb9XcTa0Hn5YwQe'
- '{"_id": "665f1c8ab47e2d0093a5e7c1", "role": "editor", "passwordChangedAt": "2025-03-02T10:15:00Z"}'
- 'Running upgrade 9b2e7c41d0a8 -> f13a6d85c2e9, add password_reset_tokens table'
- 'dist/assets/ResetPassword-Bk7xQ2mZ.js   4.21 kB | gzip: 1.63 kB'
- 'auth-service-7d9c6b5f48-x2kqp   1/1   Running   0   3d4h'
- 'UUID=c05e7b29-6f14-4d83-a9b7-31e8d2f640ac /data ext4 defaults 0 2'
- 'client_id: 3e8a1d70-b5c9-42f6-8d13-7f0c6a94e2b1'
# Paths and config that only names a secret
- 'POSTGRES_PASSWORD_FILE=/run/secrets/db_password'
- 'ssl_certificate_key /etc/letsencrypt/live/example.com/privkey.pem;'
- 'GOOGLE_APPLICATION_CREDENTIALS=/home/app/.config/gcloud/service-account.json'
- |-
  - name: DB_PASSWORD
    valueFrom:
      secretKeyRef:
        name: db-creds
        key: password
- |-
  tls:
    - hosts: [app.example.com]
      secretName: app-tls-2025
- |-
  imagePullSecrets:
    - name: regcred
- |-
  auth:
    existingSecret: postgres-credentials
- 'aws secretsmanager get-secret-value --secret-id prod/billing/db --query SecretString'
- 'vault kv get -field=password secret/platform/postgres'
- 'token_endpoint: https://login.example.com/oauth2/v2.0/token'
- 'bearer_token_file: /var/run/secrets/kubernetes.io/serviceaccount/token'
- 'RUN --mount=type=secret,id=npmrc,target=/root/.npmrc npm ci'
- 'api_key_env = "SEARCH_API_KEY"'
- 'PWD=/home/dev/projects/auth-gateway'
- 'SSH_AUTH_SOCK=/tmp/ssh-Xk29fLq8Zr/agent.4172'
- 'ansible-playbook site.yml --vault-password-file ~/.vault_pass.txt'
- 'STRIPE_SECRET_KEY=op://Engineering/Stripe/secret-key'
- 'git config --global credential.helper osxkeychain'
- |-
  $ kubectl describe secret db-creds
  Type:  Opaque

  Data
  ====
  password:  24 bytes
  username:  7 bytes
- |-
  secrets:
    db_password:
      file: ./secrets/db_password.txt
# Public keys
- 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKq3Vn8bT1xWc5RfL0eYh7MdP2sGu9JzA4oKi6WnBxVt dev@laptop'
- 'ED25519 key fingerprint is SHA256:r8Tq2LmX5vNc0bYk7HsW1dPzJ4uEa9GfK3oViBx6yCM.'
- |-
  -----BEGIN PUBLIC KEY-----
  MCowBQYDK2VwAyEAp4Xn7cLq1Vb8TzK0mRf5YhD2sWg9JuE3oAi6NxBkPvM=
  -----END PUBLIC KEY-----
- |-
  [Peer]
  PublicKey = h5Rk9TzL2mQv7XcB0nYw4JdS8pFa1GeU6oKi3WbNxVE=
  AllowedIPs = 10.8.0.0/24
- 'gpg --keyserver keyserver.ubuntu.com --recv-keys 6B1F09D4A73C58E2'
- |-
  [user]
      signingkey = 4E7A2C91D05B83F6
  [commit]
      gpgsign = true
- '{"kty":"OKP","crv":"Ed25519","use":"sig","kid":"2025-01","x":"Lw8cT3nVb6XqK1mRz0Yf5HdP7sGu2JeA9oKi4WtBxNQ"}'
- 'System.Text.Json, Version=8.0.0.0, Culture=neutral, PublicKeyToken=cc7b13ffcd2ddd51'
- |-
  X509v3 Subject Key Identifier:
      3A:9F:10:C4:7E:52:B8:0D:66:E1:29:AB:F3:75:04:8C:D7:1B:90:5E
- 'ssh-keygen -t ed25519 -C "ci@example.com" -f ~/.ssh/ci_deploy_key'
# Passes, lexers, token counts
- 'opt -passes=mem2reg,instcombine,simplifycfg -S input.ll'
- 'Running pass: LoopVectorizePass on main'
- '--- PASS: TestTokenRefresh (0.02s)'
- 'PASS src/auth/password-strength.test.ts (5.214 s)'
- 'pass=148 fail=0 skip=3'
- 'ffmpeg -i in.mp4 -c:v libx264 -b:v 2M -pass 2 out.mp4'
- 'proxy_pass http://backend_upstream:8080;'
- 'let mut pass = encoder.begin_render_pass(&descriptor);'
- 'First pass: collect symbols. Second pass: resolve references.'
- 'tests/test_auth.py::test_wrong_password_returns_401 PASSED [ 42%]'
- '"usage": {"input_tokens": 18342, "output_tokens": 911, "cache_read_input_tokens": 120448}'
- 'max_tokens: 4096'
- 'tokenizer.pad_token = tokenizer.eos_token'
- '{"bos_token": "<|begin_of_text|>", "eos_token_id": 128009}'
- 'Token(kind=IDENTIFIER, text="count", line=12, col=8)'
- '%token NUMBER STRING LPAREN RPAREN'
- 'step 4200 | loss 2.314 | tokens/sec: 184320'
- 'tokenizer = AutoTokenizer.from_pretrained("bert-base-multilingual-cased")'
- 'Design token: color.surface.primary-500'
- 'token_budget=200000 tokens_used=143872'
# Other keys
- |-
  - uses: actions/cache@v4
    with:
      key: ${{ runner.os }}-cargo-${{ hashFiles('**/Cargo.lock') }}
- 'Cache restored from key: Linux-node20-8e1c4a7f92b05d36c1e8f47a20b9d653'
- 'cache_key = "user:1842:profile:v3"'
- '{"Key": "exports/2025/03/orders-000142.parquet", "Size": 8812034}'
- 'aws ec2 create-tags --resources vol-04d7b1e8c93a2f650 --tags Key=Environment,Value=staging'
- '{ "key": "ctrl+shift+p", "command": "workbench.action.showCommands" }'
- 'partition_key: customer_id'
- |-
  tolerations:
    - key: node-role.kubernetes.io/control-plane
      effect: NoSchedule
- 'sonar.projectKey=acme_checkout-service'
- '<add key="PasswordMinLength" value="12" />'
- 'routing_key=orders.created.v2'
- '<li key={item.id}>{item.label}</li>'
- 'Issue key: PLAT-20417'
- 'DETAIL:  Key (email)=(sam@example.com) already exists.'
- 'aws ec2 run-instances --key-name bastion-2024 --instance-type t3.micro'
# Flags
- 'docker run -d -p 8080:80 --name web nginx:1.27'
- 'ssh -p 2222 deploy@bastion.example.com'
- 'mkdir -p config/secrets/staging'
- 'psql -h db.example.com -p 5432 -U readonly -W analytics'
- 'mysql -u root -p inventory'
- 'mysql -h db.example.com -P 3307 -u app --ssl-mode=REQUIRED'
- 'cargo test -p auth-core --features jwt'
- 'docker run -u 1000:1000 -v "$PWD":/src builder make'
- 'docker compose -p staging2 up -d'
- 'pytest -p no:cacheprovider -k "token and not slow"'
- |-
  kubectl patch deploy api -p '{"spec":{"replicas":3}}'
- 'redis-cli -p 6380 --scan --pattern "session:*"'
- 'gh auth login --with-token < ~/.config/gh/token.txt'
- 'pg_dump --no-password --format=custom appdb'
- 'rsync -a build/ deploy@web01.example.com:/srv/www/'
- 'curl --cert client.crt --key client.key https://mtls.example.com/status'
- 'adduser --disabled-password --gecos "" runner'
- 'kubectl create secret generic app-env --from-env-file=.env.production'
- 'grep -rn "password=" src/ --include="*.properties"'
- 'openssl rand -hex 32  # use the output as SESSION_SECRET'
# Errors and logs
- 'FATAL:  password authentication failed for user "app_rw"'
- |-
  ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: YES)
- |-
  SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON
- '{"error":"invalid_token","error_description":"The access token expired"}'
- 'git@git.example.com: Permission denied (publickey,password).'
- |-
  KeyError: 'AWS_SECRET_ACCESS_KEY'
- 'Error from server (NotFound): secrets "payments-api-key" not found'
- 'WWW-Authenticate: Bearer realm="api", error="insufficient_scope"'
- 'sshd[2214]: Failed password for invalid user oracle from 198.51.100.23 port 51122 ssh2'
- 'failed to refresh token: context deadline exceeded'
- 'jwt.exceptions.ExpiredSignatureError: Signature has expired'
- 'src/auth/token.ts:48:13 - error TS2322: Type undefined is not assignable to type string.'
- '{"errors": {"password": ["is too short (minimum is 12 characters)"]}}'
- |-
  fatal: could not read Password for 'https://ci@git.example.com': terminal prompts disabled
- 'passwd: password updated successfully'
- 'WARNING! Using --password via the CLI is insecure. Use --password-stdin.'
- 'secret/db-creds configured'
- 'level=info msg="token issued" user_id=48213 token_type=refresh ttl=720h'
- 'Error: Input required and not supplied: token'
- 'at com.acme.auth.PasswordEncoderFactory.create(PasswordEncoderFactory.java:57)'
# Settings about auth
- |-
  PasswordAuthentication no
  PubkeyAuthentication yes
- 'password_encryption = scram-sha-256'
- |-
  permissions:
    id-token: write
    contents: read
- 'ACCESS_TOKEN_EXPIRE_MINUTES=30'
- 'automountServiceAccountToken: false'
- 'secrets: inherit'
- '"token_endpoint_auth_method": "client_secret_basic"'
- 'Access-Control-Allow-Headers: Authorization, X-Api-Key, Content-Type'
- 'Access-Control-Allow-Credentials: true'
- 'SESSION_COOKIE_NAME = "acme_sessionid"'
- |-
  "jsonwebtoken": "^9.0.2",
  "next-auth": "4.24.7",
  "js-tokens": "4.0.0"
- |-
  password:
    type: string
    format: password
    minLength: 12
- '{"login.password": "Password", "login.forgotPassword": "Forgot your password?"}'
- 'passwd:         files systemd'
- 'postgres:x:114:120:PostgreSQL administrator,,,:/var/lib/postgresql:/bin/bash'
- 'password requisite pam_pwquality.so retry=3 minlen=12'
- 'Set-Cookie: locale=en-GB; Path=/; Max-Age=31536000'
- 'Server=sql01;Database=Sales;Integrated Security=SSPI;Encrypt=True'
- 'postgresql://readonly@db.example.com:5432/analytics?sslmode=verify-full'
- 'https://docs.example.com/guides/api-keys?tab=python#rotating-a-secret'
# Miscellaneous
- 'Cost per token: $0.000003'
- 'The password field is cleared after a failed login.'
- 'git checkout -b feature/AUTH-312-rotate-api-keys'
- 'Token scopes: gist, read:org, repo, workflow'
- 'Password last set            3/14/2025 9:02:11 AM'
- '-rw------- 1 dev dev 411 Mar  4 10:22 id_ed25519'
- 'Secret scanning: enabled, push protection: enabled'
- 'from itsdangerous import URLSafeTimedSerializer as TokenSerializer'
- 'auth_basic "Restricted area";'
- 'export type TokenKind = "access" | "refresh" | "id";'
- 'Get-Secret -Name SqlAdminPassword -Vault TeamVault'
- 'kubeadm token list --kubeconfig /etc/kubernetes/admin.conf'
- 'background: url(data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7);'
- '| password | string | yes | Password of the database user |'
- |-
  - name: TOKEN_TTL_SECONDS
    value: "3600"
