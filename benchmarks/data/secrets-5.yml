# Model-labelled texts, written without sight of the detector. No value is real; secrets.yml explains the templates.
# The secret in a text is between ⟦ and ⟧. The detector was adjusted after its errors on this set were read.
# All values are made up. Templates occur only in `secret`.
secret:
  # HTTP headers
  - |-
    > GET /v2/invoices?status=open HTTP/2
    > host: billing.corp.example
    > authorization: Bearer ⟦{b48}⟧
    > accept: application/json
  - 'curl -s -H "X-Api-Key: ⟦{b32}⟧" https://rates.corp.example/v1/eur'
  - 'Proxy-Authorization: Basic ⟦{w36}⟧'
  - 'curl --header "PRIVATE-TOKEN: ⟦{b20}⟧" "https://gitlab.corp.example/api/v4/projects/218/pipelines"'
  - |-
    POST /orders/v1/submit HTTP/1.1
    Host: apim.corp.example
    Ocp-Apim-Subscription-Key: ⟦{h32}⟧
  - 'DEBUG o.a.http.headers - http-outgoing-3 >> X-JFrog-Art-Api: ⟦AKCp{b69}⟧'
  - |-
    send: b'GET /api/users/ HTTP/1.1\r\nHost: hr.corp.example\r\nAuthorization: Token ⟦{h40}⟧\r\nAccept: */*\r\n\r\n'
  - 'request headers: map[Accept:[application/json] User-Agent:[Go-http-client/1.1] X-Auth-Token:[⟦{b40}⟧]]'
  - |-
    REQUEST_METHOD=GET
    PATH_INFO=/internal/stock
    HTTP_AUTHORIZATION=Bearer ⟦{b40}⟧
  - 'proxy_set_header X-Internal-Secret "⟦{h48}⟧";'
  # Cookies and more headers
  - '< Set-Cookie: JSESSIONID=⟦{h32}⟧; Path=/portal; Secure; HttpOnly'
  - 'Cookie: lang=en-GB; sessionid=⟦{b32}⟧; theme=dark'
  - 'set-cookie: .AspNetCore.Identity.Application=⟦CfDJ8{b120}⟧; path=/; secure; samesite=lax; httponly'
  - |-
    curl 'https://shop.corp.example/admin/orders' -b '_storefront_session=⟦{h32}⟧' --compressed
  - 'document.cookie = "auth_token=⟦{b44}⟧; path=/";'
  - 'http GET https://search.corp.example/_cat/indices "Authorization:ApiKey ⟦{w58}==⟧"'
  - |-
    grpcurl -H 'authorization: bearer ⟦eyJ{b33}.eyJ{b90}.{b43}⟧' ledger.corp.example:443 list
  - 'curl https://splunk.corp.example:8088/services/collector -H "Authorization: Splunk ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧" -d @event.json'
  - |-
    CONTENT-TYPE: application/json
    DD-API-KEY: ⟦{h32}⟧
  - 'OTEL_EXPORTER_OTLP_HEADERS=x-honeycomb-team=⟦{b22}⟧,x-honeycomb-dataset=checkout'
  # URLs
  - 'DATABASE_URL=postgres://orders_rw:⟦{b24}⟧@pg-01.corp.example:5432/orders?sslmode=require'
  - 'MongoServerSelectionError while connecting to mongodb+srv://catalog:⟦Walnut7Harbor⟧@cluster0.corp.example/catalog'
  - '[INFO] Sidekiq connecting to redis://:⟦{h32}⟧@cache.corp.example:6379/2'
  - |-
    broker_url = 'amqp://celery:⟦hoppingMad42⟧@mq.corp.example:5672/jobs'
  - |-
    $ git remote -v
    origin  https://jmoreau:⟦{b52}⟧@tfs.corp.example/Payments/_git/gateway (fetch)
  - 'export https_proxy=http://CORP%5Cdnovak:⟦Autumn%402023⟧@proxy.corp.example:3128'
  - 'pip install --extra-index-url https://ci-reader:⟦{b28}⟧@pypi.corp.example/simple pricing-core==4.2.0'
  - 'https://corpexports.blob.core.windows.net/daily/ledger.csv?sv=2022-11-02&sp=r&se=2031-01-01T00%3A00%3A00Z&sr=b&sig=⟦{b43}%3D⟧'
  - '10.4.2.19 - - [11/Mar/2025:09:14:55 +0000] "GET /api/export?format=csv&access_token=⟦{b40}⟧ HTTP/1.1" 200 8841'
  - 'Deploy alerts go to https://hooks.slack.com/services/T04QK7M2R/B06HX9W3ZLD/⟦{b24}⟧'
  # Connection strings
  - 'jdbc:sqlserver://sql07.corp.example:1433;databaseName=Claims;user=claims_app;password=⟦Gr4nite!Peak⟧;encrypt=true'
  - 'jdbc:oracle:thin:billing/⟦Otter_9158⟧@//ora3.corp.example:1521/BILLPRD'
  - 'jdbc:mysql://db2.corp.example:3306/crm?useSSL=true&user=crm&password=⟦{b16}⟧&serverTimezone=UTC'
  - 'Driver={ODBC Driver 18 for SQL Server};Server=dwh01;Database=Mart;Uid=etl;Pwd=⟦n1ghtlyL0ad#⟧;'
  - 'DefaultEndpointsProtocol=https;AccountName=corpmedia;AccountKey=⟦{w86}==⟧;EndpointSuffix=core.windows.net'
  - 'Endpoint=sb://corp-events.servicebus.windows.net/;SharedAccessKeyName=sender;SharedAccessKey=⟦{w43}=⟧'
  - 'db, err := sql.Open("mysql", "inventory:⟦{b18}⟧@tcp(10.20.1.14:3306)/inventory?parseTime=true")'
  - |-
    primary_conninfo = 'host=pg-a port=5432 user=replicator password=⟦copycatriver⟧ application_name=pg-b'
  - 'StackExchange.Redis: connecting to sessions.corp.example:6380,password=⟦{w43}=⟧,ssl=True,abortConnect=False'
  - 'ffprobe rtsp://operator:⟦Dock4cam!⟧@10.30.8.41:554/stream1'
  # YAML
  - |-
    spring:
      datasource:
        url: jdbc:postgresql://pg:5432/policy
        username: policy
        password: ⟦Tamarind-58-Kite⟧
  - |-
    production:
      secret_key_base: ⟦{h128}⟧
  - |-
    services:
      db:
        image: mariadb:11
        environment:
          - MARIADB_ROOT_PASSWORD=⟦lighthouse77⟧
  - |-
    windows:
      vars:
        ansible_user: svc_deploy
        ansible_become_pass: "⟦W1nter&Moss⟧"
  - |-
    remote_write:
      - url: https://metrics.corp.example/api/v1/push
        bearer_token: ⟦{b56}⟧
  - |-
    connectors:
      - type: ldap
        config:
          bindDN: cn=dex,ou=services,dc=corp,dc=example
          bindPW: ⟦Fennel$2291⟧
  - |-
    ---
    :rubygems_api_key: ⟦rubygems_{h48}⟧
  - |-
    receivers:
      - name: oncall
        pagerduty_configs:
          - routing_key: ⟦{h32}⟧
  - |-
    oidc:
      clientId: reports-ui
      clientSecret: >-
        ⟦{b48}⟧
  - 'smtp: { host: mail.corp.example, port: 587, user: noreply, pass: ⟦p0stmanRings2⟧ }'
  # JSON
  - '{"access_token":"⟦{b64}⟧","token_type":"Bearer","expires_in":3599,"scope":"orders.read"}'
  - |-
    {
      "appId": "7c1e52b4-93da-4f08-b6a1-2d5e80c7f349",
      "displayName": "sp-terraform",
      "password": "⟦{b3}8Q~{b34}⟧"
    }
  - '{"auths":{"registry.corp.example":{"auth":"⟦{w44}⟧"}}}'
  - |-
    "ConnectionStrings": {
      "Default": "Host=pg02;Database=fleet;Username=fleet;Password=⟦Tr4ilerH1tch⟧"
    }
  - |-
    {
      "Name": "prod/warehouse/db",
      "SecretString": "{\"username\":\"wms\",\"password\":\"⟦{b28}⟧\",\"port\":5432}"
    }
  - '{"level":"debug","msg":"outgoing request","body":"{\"client_id\":\"kiosk\",\"client_secret\":\"⟦{b40}⟧\"}"}'
  - |-
    "Credentials": {
        "SecretAccessKey": "⟦{w40}⟧",
        "SessionToken": "⟦IQoJ{w180}⟧",
        "Expiration": "2025-04-02T13:20:11+00:00"
    }
  - 'curl -X POST https://cms.corp.example/login -d "{\"email\":\"editor@corp.example\",\"password\":\"⟦Inkwell#64⟧\"}"'
  - '"Jwt": { "Issuer": "https://id.corp.example", "SigningKey": "⟦{b64}⟧" }'
  - '{"datacenter":"fra1","server":true,"encrypt":"⟦{w43}=⟧","retry_join":["10.0.3.11"]}'
  # XML
  - |-
    <server>
      <id>nexus-releases</id>
      <username>deployer</username>
      <password>⟦Shipit-Tuesday9⟧</password>
    </server>
  - '<add name="Hr" connectionString="Data Source=SQL03;Initial Catalog=HR;User ID=hrweb;Password=⟦Pe0ple$oup⟧" providerName="System.Data.SqlClient" />'
  - '<add key="PaymentGatewayApiKey" value="⟦{h32}⟧" />'
  - '<user username="release" password="⟦catalina1987⟧" roles="manager-script"/>'
  - '<Connector port="8443" SSLEnabled="true" keystoreFile="conf/portal.jks" keystorePass="⟦{b14}⟧" />'
  - |-
    <wsse:UsernameToken>
      <wsse:Username>edi_partner</wsse:Username>
      <wsse:Password Type="PasswordText">⟦Pallet!4410⟧</wsse:Password>
    </wsse:UsernameToken>
  - |-
    <bean id="ds" class="com.zaxxer.hikari.HikariDataSource">
      <property name="username" value="quotes"/>
      <property name="password" value="⟦qu0tes_Prd7⟧"/>
    </bean>
  - '<machineKey validationKey="⟦{h128}⟧" decryptionKey="⟦{h48}⟧" validation="HMACSHA256" decryption="AES" />'
  - |-
    <CorpFeed>
      <add key="Username" value="build" />
      <add key="ClearTextPassword" value="⟦{b52}⟧" />
    </CorpFeed>
  - |-
    <property>
      <name>javax.jdo.option.ConnectionPassword</name>
      <value>⟦beeKeeper_31⟧</value>
    </property>
  # SQL and device consoles
  - |-
    CREATE ROLE analyst WITH LOGIN PASSWORD '⟦Pivot&Chart88⟧' VALID UNTIL '2026-12-31';
  - |-
    mysql> ALTER USER 'wiki'@'10.%' IDENTIFIED BY '⟦{b20}⟧';
    Query OK, 0 rows affected (0.01 sec)
  - |-
    CREATE LOGIN ssrs_reader WITH PASSWORD = N'⟦R3port!ngOwl⟧', CHECK_POLICY = OFF;
    GO
  - 'SQL> CREATE USER stage IDENTIFIED BY ⟦Quarry_2024x⟧ DEFAULT TABLESPACE users;'
  - |-
    CREATE USER MAPPING FOR app SERVER legacy OPTIONS (user 'bridge', password '⟦oldtimer1974⟧');
  - |-
    CREATE STAGE raw_events URL='s3://corp-raw/events/'
      CREDENTIALS=(AWS_KEY_ID='⟦AKIA{u16}⟧' AWS_SECRET_KEY='⟦{w40}⟧');
  - |-
    UPDATE integrations SET api_token = '⟦{b36}⟧' WHERE vendor = 'carrier';
  - |-
    CHANGE REPLICATION SOURCE TO SOURCE_HOST='my-01', SOURCE_USER='repl', SOURCE_PASSWORD='⟦Echo.Echo.52⟧';
  - 'db.createUser({ user: "metrics", pwd: "⟦saffronTide6⟧", roles: ["clusterMonitor"] })'
  - 'core-sw1(config)# username netops privilege 15 secret ⟦Trunk!Port48⟧'
  # TOML, INI, properties, .env
  - |-
    [reporting]
    region = eu-west-1
    aws_secret_access_key = ⟦{w40}⟧
  - |-
    [[runners]]
      name = "docker-large"
      url = "https://gitlab.corp.example"
      token = "⟦glrt-{b20}⟧"
  - 'sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username="ingest" password="⟦{b22}⟧";'
  - |-
    storeFile=../upload.jks
    keyAlias=upload
    storePassword=⟦greenRobot!15⟧
  - 'server.ssl.key-store-password=⟦Basalt9Column⟧'
  - |-
    APP_ENV=production
    APP_KEY=⟦base64:{w43}=⟧
    APP_DEBUG=false
  - '//npm.corp.example/repository/npm/:_authToken=⟦NpmToken.{h8}-{h4}-{h4}-{h4}-{h12}⟧'
  - |-
    [client]
    user = backup
    password = ⟦dump it all 4 me⟧
  - |-
    [core]
    executor = CeleryExecutor
    fernet_key = ⟦{b43}=⟧
  - |-
    SFTP_HOST=files.corp.example
    SFTP_USER=payroll
    SFTP_PW=⟦Monatsende25!⟧
  # Other config files
  - 'machine artifacts.corp.example login gobuild password ⟦{b30}⟧'
  - |-
    $ cat ~/.pgpass
    pg-replica.corp.example:5432:*:readonly:⟦Heron5Marsh⟧
  - |-
    bind 10.0.6.3
    requirepass ⟦{b32}⟧
    maxmemory 4gb
  - '//nas02/finance /mnt/finance cifs username=svc_scan,password=⟦Sc4nner2022⟧,vers=3.0 0 0'
  - |-
    [Interface]
    Address = 10.77.0.5/32
    PrivateKey = ⟦{w43}=⟧
  - |-
    network={
        ssid="Warehouse-Ops"
        psk="⟦forklifts go beep⟧"
    }
  - |-
    [Service]
    User=notifier
    Environment="WEBHOOK_SIGNING_SECRET=⟦{h40}⟧"
  - |-
    listen stats
      bind :8404
      stats auth admin:⟦bal4ncedDiet⟧
  - |-
    resource "azurerm_mssql_server" "main" {
      administrator_login          = "sqladmin"
      administrator_login_password = "⟦Cl0udy-Meadow!⟧"
    }
  - 'BUNDLE_GEMS__CORP__EXAMPLE: "deploy:⟦{h24}⟧"'
  # Shell
  - ': "${DB_PASSWORD:=⟦marzipan2019⟧}"'
  - 'API_TOKEN="${API_TOKEN:-⟦{b32}⟧}"'
  - 'PGPASSWORD=⟦Juniper_803⟧ pg_dump -h pg-01 -U backup -Fc orders > orders.dump'
  - 'export RAILS_MASTER_KEY=⟦{h32}⟧'
  - |-
    echo 'deploy:⟦Rooftop#Bees3⟧' | sudo chpasswd
  - 'echo "⟦{b36}⟧" | docker login registry.corp.example -u ci --password-stdin'
  - 'set -gx JIRA_API_TOKEN ⟦ATATT3xFfGF0{b120}⟧'
  - |-
    @echo off
    set DB_USER=batch
    set DB_PASS=⟦Nachtlauf_07⟧
    call run_import.bat
  - |-
    FROM eclipse-temurin:21-jre
    ENV TRUSTSTORE_PASSWORD ⟦{b16}⟧
  - '15 2 * * * RESTIC_PASSWORD="⟦velvet-anchor-plum-drizzle⟧" /usr/bin/restic -r /srv/backup backup /etc'
  # CLI flags
  - 'mysql -h db2.corp.example -u root -p⟦D0lphinFin⟧ crm'
  - |-
    sqlcmd -S sql07 -U sa -P '⟦Ir0nGate!77⟧' -Q "SELECT name FROM sys.databases"
  - |-
    sshpass -p '⟦bramble1982⟧' ssh admin@nas02.corp.example uptime
  - 'curl -u jenkins-bot:⟦11{h32}⟧ -X POST https://ci.corp.example/job/nightly/build'
  - 'keytool -list -keystore gateway.p12 -storepass ⟦K3yRing_gw⟧'
  - 'openssl pkcs12 -in client.pfx -nodes -passin pass:⟦Sundial-409⟧ -out client.pem'
  - 'redis-cli -h cache.corp.example -a ⟦{b24}⟧ info replication'
  - |-
    ldapsearch -x -H ldaps://dc1.corp.example -D 'svc_lookup@corp.example' -w '⟦Ph0neB00k!⟧' '(sn=Okafor)'
  - 'dotnet nuget push bin/Release/Corp.Money.3.1.0.nupkg -k ⟦oy2{b43}⟧ -s nuget.org'
  - 'mvn -B verify sonar:sonar -Dsonar.login=⟦{h40}⟧ -Dsonar.projectKey=claims-api'
  - 'az login --service-principal -u 41b9e7d2-0c65-4a3f-9e18-b7f2a6d40c53 -p ⟦{b3}8Q~{b34}⟧ --tenant corp.example'
  - 'sqlplus -s ledger/⟦Abacus_661⟧@FINPRD @close_period.sql'
  - 'ipmitool -I lanplus -H 10.9.0.27 -U ADMIN -P ⟦{u10}⟧ chassis power status'
  - 'rabbitmqctl add_user shipping ⟦carrotCake81⟧'
  - 'aws ssm put-parameter --name /prod/portal/db_password --type SecureString --value "⟦{b26}⟧"'
  - 'vault kv put secret/payments/acquirer username=corp_eu password=⟦{b20}⟧'
  - 'gh secret set DEPLOY_TOKEN --body "⟦{h40}⟧" --repo corp/storefront'
  - 'dotnet user-secrets set "Smtp:Password" "⟦Envel0pe*Blue⟧"'
  - 'smbclient //fs01/exports -U "CORP/tlindqvist%⟦Sommar2024!⟧" -c ls'
  - 'app  21877  2.1  8.4  java -Xmx2g -Djasypt.encryptor.password=⟦{b18}⟧ -jar /opt/quotes/quotes.jar'
  # Name and value on separate lines, tables
  - |-
    {
      "name": "MAILER_PASSWORD",
      "value": "⟦{b22}⟧"
    }
  - |-
    - ParameterKey: DBMasterPassword
      ParameterValue: ⟦Aurora8Skyline⟧
  - |-
    Username:
    svc_tableau
    Password:
    ⟦D4shb0ard!Fox⟧
  - |-
    Key                 Value
    ---                 -----
    lease_duration      1h
    password            ⟦{b4}-{b15}⟧
    username            v-approle-readonly-1712
  - |-
    Name  : AZURE_CLIENT_SECRET
    Value : ⟦{b40}⟧
  - |-
    "key": "apiKey",
    "value": "⟦{h32}⟧",
    "enabled": true
  - |-
    variable "vsphere_password" {
      default = "⟦Hyp3rv!sor22⟧"
    }
  - |-
    <key>APIClientSecret</key>
    <string>⟦{b36}⟧</string>
  - |-
    | Environment | User | Password |
    |---|---|---|
    | UAT | uat_admin | ⟦Pelican$915⟧ |
  - |-
    -[ RECORD 1 ]-+------------------
    name          | warehouse-sync
    client_secret | ⟦{h48}⟧
  # Kubernetes
  - |-
    apiVersion: v1
    kind: Secret
    metadata:
      name: orders-db
    data:
      password: ⟦{w32}⟧
  - |-
    env:
      - name: KEYCLOAK_ADMIN_PASSWORD
        value: "⟦Cloak&Dagger12⟧"
  - 'kubectl -n billing create secret generic psp --from-literal=api-key=⟦{b32}⟧'
  - |-
    users:
    - name: deployer
      user:
        token: ⟦eyJ{b60}.eyJ{b160}.{b86}⟧
  - 'helm upgrade --install grafana grafana/grafana -n monitoring --set adminPassword=⟦Gr4phsAllDay⟧'
  - 'kubeadm join 10.0.0.10:6443 --token ⟦{h6}.{h16}⟧ --discovery-file /etc/kubernetes/discovery.conf'
  - |-
    Environment:
      MINIO_ROOT_USER:      storage
      MINIO_ROOT_PASSWORD:  ⟦{b24}⟧
    Mounts:
      /data from export (rw)
  - |-
    kind: Secret
    stringData:
      erlang-cookie: ⟦{u20}⟧
  - 'kubectl create secret docker-registry pull --docker-server=harbor.corp.example --docker-username=robot-ci --docker-password=⟦{b32}⟧'
  - 'oc login --token=⟦sha256~{b43}⟧ --server=https://api.ocp.corp.example:6443'
  # CI and application logs
  - |-
    [Pipeline] sh
    + twine upload -u ci-publisher -p ⟦{b24}⟧ dist/pricing_core-4.2.0.tar.gz
    Uploading distributions to https://pypi.corp.example/
  - |-
    2025-02-18T10:41:07.1183921Z env:
    2025-02-18T10:41:07.1184410Z   CODECOV_TOKEN: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - '#9 [build 4/7] RUN git config --global url."https://oauth2:⟦glpat-{b20}⟧@gitlab.corp.example/".insteadOf "https://gitlab.corp.example/"'
  - '##[command]signtool.exe sign /f codesign.pfx /p ⟦S1gnHere!Pls⟧ /fd SHA256 Setup.msi'
  - |-
    ok: [app03] => {
        "vault_db_password": "⟦{b20}⟧"
    }
  - |-
    2025-01-09 08:02:13.551  WARN 1 --- [main] .s.s.UserDetailsServiceAutoConfiguration :

    Using generated security password: ⟦{h8}-{h4}-{h4}-{h4}-{h12}⟧
  - 'level=info msg="loaded config" cfg="{Addr::8080 DBUser:routes DBPassword:⟦{b18}⟧ Timeout:5s}"'
  - |-
    Started POST "/sessions" for 10.1.4.8
      Parameters: {"login"=>"m.haddad", "passwd"=>"⟦Zaatar!2020⟧", "remember"=>"1"}
  - 'POST /oauth2/token body: grant_type=refresh_token&client_id=mobile&refresh_token=⟦{b56}⟧'
  - |-
    Unseal Key 1: ⟦{w44}⟧

    Initial Root Token: ⟦hvs.{b24}⟧
  # PowerShell and Windows
  - '$pw = ConvertTo-SecureString "⟦Tund4a!Wolf⟧" -AsPlainText -Force'
  - |-
    $env:OCTOPUS_API_KEY = '⟦API-{u30}⟧'
  - |-
    Connect-VIServer -Server vc01.corp.example -User administrator@vsphere.local -Password '⟦Vm#Orchard55⟧'
  - 'net use Z: \\fs01\builds /user:CORP\svc_build ⟦Br1ckL@yer⟧ /persistent:no'
  - |-
    $headers = @{ 'x-functions-key' = '⟦{b54}==⟧' }
    Invoke-RestMethod -Uri $uri -Headers $headers -Method Post
  - '[Environment]::SetEnvironmentVariable("NEXUS_PASSWORD", "⟦{b18}⟧", "Machine")'
  - 'sc.exe config InvoiceSpooler obj= "CORP\svc_spool" password= "⟦Paper_Jam_404⟧"'
  - |-
    param(
        [string]$SqlUser = "migrator",
        [string]$SqlPassword = "⟦Sw4llowsFly!⟧"
    )
  - 'cmdkey /add:fs01.corp.example /user:CORP\backup /pass:⟦TapeDeck1990⟧'
  - 'msbuild Portal.csproj /p:DeployOnBuild=true /p:UserName=webdeploy /p:Password=⟦{b40}⟧'
  # Source code
  - 'private static final String HMAC_SECRET = "⟦{b44}⟧";'
  - 'Connection c = DriverManager.getConnection("jdbc:postgresql://pg-01/audit", "audit", "⟦Magnify_27⟧");'
  - 'client.Credentials = new NetworkCredential("alerts@corp.example", "⟦S1renS0ng!⟧");'
  - |-
    SECRET_KEY = os.environ.get("DJANGO_SECRET_KEY", "⟦{b50}⟧")
  - |-
    r = requests.get(url, auth=("svc_reports", "⟦tangerineDream4⟧"), timeout=30)
  - |-
    rdb := redis.NewClient(&redis.Options{
        Addr:     "cache:6379",
        Password: "⟦{b20}⟧",
    })
  - |-
    Net::SFTP.start('sftp.corp.example', 'feeds', :password => '⟦Gr4inSilo⟧') do |sftp|
  - |-
    define( 'DB_PASSWORD', '⟦bl0g&Butter⟧' );
  - 'val apiKey: String = "⟦{h32}⟧"'
  - 'req.Header.Set("Authorization", "Bearer ⟦{b42}⟧")'
  # Vendor tokens
  - 'gh auth login --with-token <<< ⟦ghp_{b36}⟧'
  - 'slack = WebClient("⟦xoxb-{d12}-{d13}-{b24}⟧")'
  - 'stripe charges list --limit 3 --api-key ⟦sk_live_{b48}⟧'
  - 'The summariser is still running on ⟦sk-proj-{b96}⟧, which belongs to the old project.'
  - 'relay via sendgrid: apikey / ⟦SG.{b22}.{b43}⟧'
  - |-
    $ gcloud auth print-access-token
    ⟦ya29.{b140}⟧
  - 'Databricks workspace for the ETL job, use ⟦dapi{h32}⟧'
  - 'curl "https://api.telegram.org/bot⟦{d10}:AA{b33}⟧/getUpdates"'
  - |-
    -----BEGIN OPENSSH PRIVATE KEY-----
    ⟦{w70}
    {w70}
    {w70}
    {w38}==⟧
    -----END OPENSSH PRIVATE KEY-----
  - '"private_key": "-----BEGIN PRIVATE KEY-----\n⟦MIIE{w60}\n{w64}\n{w64}⟧\n-----END PRIVATE KEY-----\n",'
  # Prose
  - 'The password for the staging admin account is ⟦Copper!Kettle9⟧, please do not share it outside the team.'
  - 'I reset your VPN password to ⟦Welcome2Lyon!⟧ and unlocked the account.'
  - 'Log in to the Nexus UI as admin with password ⟦st0rehouse44⟧ and run the cleanup task.'
  - 'Here is the new API key for the carrier sandbox: ⟦{b32}⟧'
  - 'Grafana creds: viewer / ⟦Lantern_3088⟧'
  - 'Note for next time: the passphrase on the release signing key is "⟦seven herons eat quietly⟧".'
  - '[14:02] priya: db is restored, user is reports and pw is ⟦m0nsoonChai⟧'
  - 'Rotated the webhook secret today, the new value is `⟦{h40}⟧`.'
  - |-
    **iDRAC, rack 12**
    - **User:** root
    - **Password:** ⟦Bl4de#Runner12⟧
  - |-
    Your personal access token has been created. Copy it now, it will not be shown again:
    ⟦{b44}⟧

harmless:
  # Prose
  - 'The password reset link expires after 30 minutes and can be used once.'
  - 'The staging password is stored in the Platform vault under "orders-db".'
  - 'Token refresh happens in AuthInterceptor, not in the individual clients.'
  - 'The API key is rotated quarterly by the security team.'
  - 'Decision: use client credentials for service-to-service auth and PKCE for the SPA.'
  - 'The secret to fast builds here is keeping the Gradle daemon warm.'
  - 'Password policy: minimum 14 characters, no forced expiry, breached-list check on change.'
  - 'Ask Marta for the VPN credentials; they are not in the wiki.'
  - 'Bearer tokens are validated at the gateway, so services only see the claims.'
  - 'Basic authentication was disabled on the mail server in March.'
  - 'Key takeaway: retries must be idempotent.'
  - 'The password is case-sensitive but the username is not.'
  - 'Root cause: the token was URL-encoded twice before it reached the callback.'
  - 'First pass: rename the packages. Second pass: fix the imports.'
  - 'Auth: OAuth2 via the corporate identity provider.'
  - 'The signing key is RSA-4096 and lives in the HSM.'
  - 'I changed the password yesterday and restarted both workers.'
  - 'Never log the Authorization header, even at TRACE level.'
  - 'The session cookie is HttpOnly and SameSite=Lax, so the iframe cannot use it.'
  - 'TODO: move the webhook secret out of appsettings.json and into Key Vault.'
  - 'The partition key is tenant_id and the sort key is created_at.'
  - 'SEC-2291: password field loses focus on Safari 17.4'
  - 'fix(auth): refresh the access token 60s before expiry'
  - 'Passwords are hashed with Argon2id (m=65536, t=3, p=4).'
  - 'GitHub classic tokens start with ghp_ and fine-grained ones with github_pat_.'
  # Variable references
  - 'spring.datasource.password=${DB_PASSWORD}'
  - 'curl -H "Authorization: Bearer $ACCESS_TOKEN" https://billing.corp.example/v2/invoices'
  - 'NPM_TOKEN: ${{ secrets.NPM_TOKEN }}'
  - 'password: "{{ vault_postgres_password }}"'
  - |-
    password: <%= ENV.fetch("DATABASE_PASSWORD") %>
  - 'DATABASE_URL=postgres://${PGUSER}:${PGPASSWORD}@${PGHOST}:5432/orders'
  - '<password>${env.NEXUS_PASSWORD}</password>'
  - 'sqlcmd -S %SQL_HOST% -U %SQL_USER% -P %SQL_PASSWORD% -i migrate.sql'
  - 'administrator_login_password = random_password.sql_admin.result'
  - 'client_secret = var.oidc_client_secret'
  - 'echo "$CI_REGISTRY_PASSWORD" | docker login -u "$CI_REGISTRY_USER" --password-stdin "$CI_REGISTRY"'
  - ': "${API_TOKEN:?API_TOKEN must be set}"'
  - 'export VAULT_TOKEN="$(vault login -method=oidc -token-only)"'
  - 'password: {{ .Values.auth.password | b64enc | quote }}'
  - 'Server=sql07;Database=Claims;User Id=claims_app;Password=$(SqlPassword);'
  - '$secure = ConvertTo-SecureString $env:DEPLOY_PASSWORD -AsPlainText -Force'
  - |-
    MasterUserPassword: '{{resolve:secretsmanager:prod/orders/db:SecretString:password}}'
  - '"Smtp__Password": "@Microsoft.KeyVault(VaultName=kv-portal-prd;SecretName=smtp-password)"'
  - 'STRIPE_SECRET_KEY=op://Payments/Stripe/credential'
  - '//registry.npmjs.org/:_authToken=${NPM_TOKEN}'
  - 'mysql -h "$DB_HOST" -u "$DB_USER" -p"$DB_PASS" crm < schema.sql'
  - '<add key="PaymentGatewayApiKey" value="#{PaymentGatewayApiKey}" />'
  - 'MasterUserPassword: !Ref DBPassword'
  - 'DB_PASSWORD="${DB_PASSWORD:-$POSTGRES_PASSWORD}"'
  - 'keytool -list -keystore gateway.p12 -storepass:env KEYSTORE_PASSWORD'
  # Placeholders and masked values
  - 'Authorization: Bearer <access-token>'
  - 'API_KEY=your-api-key-here'
  - 'postgresql://USER:PASSWORD@HOST:PORT/DATABASE'
  - 'password: ********'
  - '{"username":"m.haddad","password":"[FILTERED]"}'
  - 'export GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
  - |-
    # .env.example
    SMTP_USER=
    SMTP_PASSWORD=
    SMTP_PORT=587
  - '      + master_password = (sensitive value)'
  - 'Connecting to amqp://celery:**@mq.corp.example:5672/jobs'
  - 'client_secret: REPLACE_WITH_CLIENT_SECRET'
  - |-
    CREATE ROLE app WITH LOGIN PASSWORD '<choose a password>';
  - 'OPENAI_API_KEY=sk-...'
  - |-
    users:
    - name: admin
      user:
        client-certificate-data: DATA+OMITTED
        token: REDACTED
  - 'ssl.keystore.password = [hidden]'
  - 'curl -u <username>:<api-token> https://ci.corp.example/api/json'
  - '{"access_token": "string", "refresh_token": "string", "expires_in": 0}'
  - |-
    Run actions/checkout@v4
      with:
        token: ***
        persist-credentials: true
  - 'Set-Cookie: sessionid=; Max-Age=0; Path=/'
  - 'Usage: dbsync --user USER --password PASSWORD [--dry-run]'
  - 'DefaultEndpointsProtocol=https;AccountName=<account>;AccountKey=<key>'
  - 'sasl.jaas.config = null'
  - 'GET /api/export?access_token={access_token}&format=csv'
  - '<Password></Password>'
  - 'Masking supported pattern matches of $NEXUS_PASSWORD'
  - |-
    Name                    Value             Type    Location
    profile             <not set>             None    None
    access_key          <not set>             None    None
    secret_key          <not set>             None    None
  # Source code
  - 'String password = request.getParameter("password");'
  - 'public async Task<User> GetAsync(Guid id, CancellationToken token = default)'
  - 'def authenticate(username: str, password: SecretStr) -> Optional[Session]:'
  - |-
    type Credentials struct {
        Username string `json:"username"`
        Password string `json:"password,omitempty"`
    }
  - 'validates :password, presence: true, length: { minimum: 12 }'
  - 'api_key = os.environ["CARRIER_API_KEY"]'
  - 'token, err := jwt.ParseWithClaims(raw, &Claims{}, keyFunc)'
  - 'public string ClientSecret { get; set; } = string.Empty;'
  - |-
    interface LoginResponse {
      accessToken: string;
      refreshToken?: string;
    }
  - 'this.passwordEncoder = passwordEncoder;'
  - 'private static final String API_KEY_HEADER = "X-Api-Key";'
  - 'headers = {"Authorization": f"Bearer {token}"}'
  - 'dsn := fmt.Sprintf("host=%s user=%s password=%s dbname=%s", host, user, pass, name)'
  - 'secret = secrets.token_urlsafe(32)'
  - 'Stripe.api_key = Rails.application.credentials.dig(:stripe, :secret_key)'
  - 'const [password, setPassword] = useState("");'
  - 'conn = psycopg.connect(host=cfg.host, user=cfg.user, password=cfg.db_password)'
  - 'var key = new SymmetricSecurityKey(Encoding.UTF8.GetBytes(config["Jwt:Key"]));'
  - 'password = forms.CharField(widget=forms.PasswordInput)'
  - 'const envAdminToken = "ROUTER_ADMIN_TOKEN"'
  - '<input type="password" name="password" autocomplete="current-password" required>'
  - 'data class ApiAuth(val clientId: String, val clientSecret: CharArray)'
  - 'if token.kind == TokenKind.LEFT_PAREN: depth += 1'
  - 'fetch("/api/me", { credentials: "same-origin" })'
  - 'ALTER TABLE users ADD COLUMN password_hash VARCHAR(255) NOT NULL;'
  # Hashes and ids
  - |-
    commit 8e41c7a90b3d5f62e1a47c08d9b2f6351ac0e7d4
    Author: Dana Novak <dnovak@corp.example>

        Rotate token signing keys on startup
  - 'image: registry.corp.example/auth-service@sha256:5b0e9d3c71a8f426e0c4b7d19a35f8e26c7d01b4a9f3e852d6c1704be8a92f3d'
  - 'X-Request-Id: 3f6a1c94-8b27-4e5d-a0c3-71d9e2b845f6'
  - 'traceparent: 00-9c2e7a41d05b83f6e1a4c7908bd3f265-4e1b7c09a2d85f63-01'
  - 'ETag: "c41f7e09b2a6d8351e0c97fa4b63d2e8"'
  - 'golang.org/x/oauth2 v0.21.0 h1:qT7mZc2Lw9XbR4eVn1KdY8sHf0JuP3aGi6oNxE5tBrM='
  - '"integrity": "sha256-Vb3kQ9xLr2TnY7cWm0ZpE5uHs8JdA1fGo4iKqN6tXwU="'
  - 'AZURE_TENANT_ID=b82d4f17-6e09-4c3a-95d1-0a7e3c68f2b4'
  - 'client_id: 5e7a09c3-2d41-4b86-8f3e-c91b6d20a748'
  - 'Idempotency-Key: 0d8c3b52-f974-41ae-b6e0-5a2f19c7d483'
  - '<assemblyIdentity name="Newtonsoft.Json" publicKeyToken="30ad4fe6b2a6aeed" culture="neutral" />'
  - 'kms_key_id = "arn:aws:kms:eu-west-1:111122223333:key/6a2f90d1-47bc-4e35-8c09-d3e1b5a7f264"'
  - '<UserSecretsId>e3b71a46-09cd-4f52-a8e7-26c4d0f9b135</UserSecretsId>'
  - 'Payment pi_3Pq8LmKd72XwTn4R0bVc9YhE failed for customer cus_Qe5Rt8WkLz2NaM.'
  - 'Terminated i-07c3e9a1b5d24f680 in subnet-0b94d1e7a26c3f58e.'
  - '71e0b4c9a3d6f2851c7e09ab4d38f6e2  keycloak-24.0.3.tar.gz'
  - 'uses: corp/setup-auth@d29f6b0c84e1a7353f90c2be6a18d47f05c3e9b1 # v2.3.0'
  - 'revision = "4c9e1a7b03d2"  # add api_tokens table'
  - '{"_id": "65f2c8a1d94e7b03a6c51e28", "event": "password_changed", "actor": "u_10482"}'
  - 'Certificate thumbprint: 9B41E7C02D6A58F3B1C97E04A2D85F6310CB7E49'
  - 'Project("{FAE04EC0-301F-11D3-BF4B-00C04F79EFBC}") = "Corp.Auth", "src\Corp.Auth\Corp.Auth.csproj"'
  - 'private static final long serialVersionUID = -4810273659182736455L;'
  - 'checksum/secret: 0f7c2e94b1a6d3580e9c47fb2a1d68e35c0b9f74a2e61d83b5c7f0429ae6d1c8'
  - 'order 01HV7K3QZ8M2X5RDT9B4NWC6FE moved to state AUTHORIZED'
  - 'JWT header: {"alg":"RS256","typ":"JWT","kid":"2025-03-primary"}'
  # Paths, names and public keys
  - 'POSTGRES_PASSWORD_FILE=/run/secrets/postgres_password'
  - 'ssl_certificate_key /etc/nginx/tls/portal.corp.example.key;'
  - 'GOOGLE_APPLICATION_CREDENTIALS=/var/secrets/google/etl-runner.json'
  - 'bearer_token_file: /var/run/secrets/kubernetes.io/serviceaccount/token'
  - 'ssh -i ~/.ssh/id_ed25519_deploy -p 2222 deploy@bastion.corp.example'
  - 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHq4Tz8mKc1VbN7wXe2RjL5sYd0PfG9uAo3iEk6BnWtM deploy@ci'
  - 'ED25519 key fingerprint is SHA256:r8Kx2NqV5mTb0LwYc7HdZ3eUj9PaF1sGo6iXnB4vEtQ.'
  - |-
    [Peer]
    PublicKey = Lm4Xq9TzB2vKc7RnW0eYh5JdS8uPa1GfO3iNx6EtVkA=
    AllowedIPs = 10.77.0.0/24
  - |-
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEAk7Rz2QmX9cVb4TnL0wYe5HdJ8sPu1FaG3oNi6BxKtWE=
    -----END PUBLIC KEY-----
  - 'gpg --keyserver keys.corp.example --recv-keys 6D1A93F07B4E28C5'
  - 'src/main/java/com/corp/auth/token/RefreshTokenRotationService.java'
  - |-
    $ pwd
    /home/dnovak/src/auth-service
  - 'PWD=/opt/builds/4821/payments-api'
  - 'SSH_AUTH_SOCK=/tmp/ssh-Xk29fLq0Tb/agent.4417'
  - 'token_endpoint: https://id.corp.example/realms/staff/protocol/openid-connect/token'
  - 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/orders/db-Xk4TqZ'
  - 'projects/corp-data-prd/secrets/warehouse-password/versions/latest'
  - 'server.ssl.key-store=classpath:tls/gateway.p12'
  - 'git clone ssh://git@gitlab.corp.example:2222/platform/secret-rotator.git'
  - 'passwd:         files systemd sss'
  - 'postgres:x:114:120:PostgreSQL administrator:/var/lib/postgresql:/bin/bash'
  - '-rw------- 1 deploy deploy   32 Mar 11 09:14 config/master.key'
  - 'private_key_path = "C:\\ProgramData\\Corp\\certs\\agent.pem"'
  - 'Switched to a new branch feature/AUTH-1842-password-reset-v2'
  - 'sops recipient: age1q7m4x9t2vkc8rn5w0eyh3jds6upa4gfz2lx7e9tvk5c8mw3rhd0sy6n2fq'
  # Other keys and tokens
  - 'key: gradle-${{ runner.os }}-${{ hashFiles(''**/*.gradle.kts'') }}'
  - 'Cache restored from key: Linux-nuget-7d20c9e4b1f6a3850c7e92d4b6a1f03e'
  - 'cache_key = "user:48213:permissions:v3"'
  - '{"usage":{"prompt_tokens":1842,"completion_tokens":311,"total_tokens":2153}}'
  - 'max_tokens: 4096'
  - 'tokenizer = AutoTokenizer.from_pretrained("bert-base-multilingual-cased")'
  - '{"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"}'
  - '{"Key": "exports/2025/03/11/ledger-000042.parquet", "Size": 8841203}'
  - 'sonar.projectKey=com.corp.claims:claims-api'
  - 'key.serializer=org.apache.kafka.common.serialization.StringSerializer'
  - 'routing_key = "orders.eu.created"'
  - 'CONSTRAINT fk_token_user FOREIGN KEY (user_id) REFERENCES users (id)'
  - |-
    tolerations:
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
  - |-
    backend "s3" {
      bucket = "corp-tfstate"
      key    = "network/prod/terraform.tfstate"
    }
  - 'Rate limiter: token bucket, capacity=200, refill=50/s'
  - 'Design token: color.background.surface.raised'
  - '{ "key": "ctrl+shift+t", "command": "workbench.action.tasks.test" }'
  - '<add key="PasswordExpiryDays" value="90" />'
  - |-
    127.0.0.1:6379> SCAN 0 MATCH session:* COUNT 100
    1) "0"
    2) (empty array)
  - |-
    --  Address     Load       Tokens  Owns   Rack
    UN  10.0.4.11   412.7 GiB  256     33.4%  rack1
  - 'Registry key: HKLM\SOFTWARE\Corp\InvoiceSpooler\Settings'
  - 'feature_flag_key: passwordless-login-2025'
  - 'for key, value in sorted(settings.items(), key=lambda kv: kv[0]):'
  - '{"key":"PLAT-4172","fields":{"summary":"Expire unused API tokens"}}'
  - 'Throughput was 84.2 tokens/s with a 32k token context.'
  # Commands
  - 'mysql -h db2.corp.example -u root -p crm'
  - 'mkdir -p /opt/auth-service/secrets && chmod 700 /opt/auth-service/secrets'
  - 'docker run -d -p 8443:8443 -u 1000:1000 --env-file .env corp/keycloak:24.0'
  - 'psql -h pg-01 -p 5432 -U readonly --no-password orders'
  - 'aws ecr get-login-password --region eu-west-1'
  - 'aws secretsmanager get-secret-value --secret-id prod/warehouse/db --query SecretString'
  - |-
    kubectl get secret orders-db -o jsonpath='{.data.password}' | base64 -d
  - 'vault kv get -field=password secret/payments/acquirer'
  - 'ansible-playbook site.yml --ask-become-pass --vault-password-file ~/.vault_pass'
  - 'openssl rand -hex 32 > webhook_secret.txt'
  - 'docker build --secret id=npmrc,src=$HOME/.npmrc -t storefront:dev .'
  - 'git config --global credential.helper manager-core'
  - 'az keyvault secret show --vault-name kv-portal-prd --name smtp-password'
  - '$cred = Get-Credential -UserName CORP\svc_build -Message "Enter the build password"'
  - 'Set-ADUser -Identity svc_spool -PasswordNeverExpires $true'
  - 'ldapsearch -x -D "cn=reader,dc=corp,dc=example" -W -b "dc=corp,dc=example" uid=dnovak'
  - 'grep -rnE "password=|api_key=" config/ --include="*.properties"'
  - 'ssh-keygen -t ed25519 -C "ci@corp.example" -f ./deploy_key'
  - 'gcloud run deploy api --set-secrets=DB_PASSWORD=orders-db-password:latest'
  - 'pytest tests/auth/test_tokens.py::test_expired_token_returns_401 -p no:cacheprovider'
  - |-
    Options:
      --token string      Bearer token for authentication to the API server
      --password string   Password for basic authentication
  - 'read -rsp "Password: " DB_PASSWORD'
  - 'sudo passwd -l olduser'
  - 'helm upgrade orders bitnami/postgresql --set auth.existingSecret=orders-db'
  - 'dotnet add package Microsoft.IdentityModel.JsonWebTokens --version 7.5.1'
  # Errors and logs
  - 'FATAL:  password authentication failed for user "orders_rw"'
  - |-
    ERROR 1045 (28000): Access denied for user 'wiki'@'10.1.4.8' (using password: YES)
  - 'git@gitlab.corp.example: Permission denied (publickey,password).'
  - 'WWW-Authenticate: Bearer realm="billing", error="invalid_token", error_description="The access token expired"'
  - 'java.io.IOException: keystore password was incorrect'
  - |-
    KeyError: 'SECRET_KEY'
  - 'Error: secret "orders-db" not found'
  - |-
    SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON
  - 'ORA-01017: invalid username/password; logon denied'
  - 'failed to refresh token: context deadline exceeded'
  - 'sshd[2214]: Accepted password for dnovak from 10.1.4.8 port 51422 ssh2'
  - '[sudo] password for deploy:'
  - 'ActionController::InvalidAuthenticityToken in SessionsController#create'
  - 'IDX10223: Lifetime validation failed. The token is expired. ValidTo: 03/11/2025 09:14:55'
  - 'level=warn msg="login rejected" user=m.haddad reason=password_expired attempts=3'
  - '{"errors":{"password":["is too short (minimum is 12 characters)"]}}'
  - |-
    --- PASS: TestValidateToken (0.00s)
    --- PASS: TestHashPassword/bcrypt_cost_12 (0.21s)
    PASS
  - 'An error occurred (ExpiredToken) when calling the GetCallerIdentity operation: The security token included in the request is expired'
  - 'NOAUTH Authentication required.'
  - 'at com.corp.auth.TokenService.verify(TokenService.java:118)'
  - |-
    Password last set            03/02/2025 08:41:10
    Password expires             Never
    Password required            Yes
  - 'duplicate key value violates unique constraint "api_tokens_user_id_name_key"'
  - 'CSRF token mismatch on POST /settings/password (HTTP 419)'
  - 'aws_secretsmanager_secret.db_password: Creation complete after 1s'
  - 'gitleaks: 1204 commits scanned, no leaks found'
  # Config that names a secret without holding it
  - |-
    - name: DB_PASSWORD
      valueFrom:
        secretKeyRef:
          name: orders-db
          key: password
  - |-
    tls:
      - hosts: [portal.corp.example]
        secretName: portal-tls-2025
  - |-
    imagePullSecrets:
      - name: harbor-pull
    automountServiceAccountToken: false
  - |-
    Type:  Opaque

    Data
    ====
    password:  24 bytes
    username:  9 bytes
  - |-
    PasswordAuthentication no
    PubkeyAuthentication yes
    PermitRootLogin prohibit-password
  - 'password_encryption = scram-sha-256'
  - |-
    permissions:
      id-token: write
      contents: read
  - |-
    withCredentials([string(credentialsId: 'sonar-token-prod', variable: 'SONAR_TOKEN')]) {
  - |-
    variable "db_password" {
      type      = string
      sensitive = true
    }
  - |-
    password:
      type: string
      format: password
      minLength: 12
  - |-
    ACCESS_TOKEN_TTL=15m
    REFRESH_TOKEN_TTL=30d
    TOKEN_ISSUER=id.corp.example
  - 'Server=sql07;Database=Claims;Integrated Security=SSPI;Persist Security Info=False'
  - |-
    login.password.label=Password
    login.password.forgot=Forgot your password?
  - |-
    secrets:
      db_password:
        external: true
  - 'Access-Control-Allow-Headers: Authorization, Content-Type, X-Api-Key'
  - 'Cookie: lang=en-GB; theme=dark; cookie_consent=accepted'
  - 'config.filter_parameters += [:password, :secret, :token, :api_key]'
  - '"token_endpoint_auth_method": "client_secret_basic"'
  - |-
    - name: PASSWORD_MIN_LENGTH
      value: "14"
  - |-
    "jsonwebtoken": "^9.0.2",
    "passport": "0.7.0",
    "generate-password": "1.7.1"
  - 'password requisite pam_pwquality.so retry=3 minlen=14'
  - |-
    data:
      - secretKey: smtp-password
        remoteRef:
          key: prod/portal/smtp
          property: password
  - |-
    | Variable | Required | Description |
    |---|---|---|
    | API_TOKEN | yes | Token used to call the carrier API |
  - 'spring.datasource.url=jdbc:postgresql://pg-01.corp.example:5432/policy?user=policy&sslmode=verify-full'
  - 'deploy ALL=(root) NOPASSWD: /usr/bin/systemctl restart portal'
