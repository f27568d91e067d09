force-push:
  stop:
  - git push --force origin develop
  - git push origin -f
  - git push -fu origin HEAD
  - git push --all --force --quiet upstream
  - git -c http.sslVerify=false push -f origin main
  - /opt/homebrew/bin/git push origin v2.0.0 --force
  - git rebase origin/main; git push --force; git status -sb
  - git push origin main || git push origin main --force
  - (cd src && git push -f) > push.log 2>&1
  - env GIT_TERMINAL_PROMPT=0 git push --no-verify -f origin wip
  - sh -ec "git tag -f latest && git push -f origin latest"
  - until git push --force origin main; do sleep 5; done
  - |-
    git \
      -C "$PWD" \
      push -vf origin main
  - 'echo "pushed: $(git push --force 2>&1)"'
  - git branch --format='%(refname:short)' | xargs -n1 git push -f origin
  - |-
    cat <<'EOF' | sh
    git checkout gh-pages
    git push -f origin gh-pages
    EOF
  - sync_branch() { git push --force origin "$1"; }; sync_branch main
  - powershell: git push origin main -f 2>&1 | Out-String
  - powershell: foreach ($b in 'main','dev') { git push --force origin $b }
  - powershell: pwsh -NoProfile -Command "git push --force"
  pass:
  - git push --tags
  - git push origin feature/force-refresh
  - git checkout -f main && git push origin main
  - git tag -f nightly
  - printf '%s\n' 'git push --force' >> banned.txt
  - git log -S'push --force' -- README.md
  - gh pr comment 12 --body "Please don't git push -f here"
  - git push origin main; rm -f push.log
  - |-
    python3 - <<'EOF'
    print("git push --force")
    EOF
  - powershell: $tip = 'git push --force'; Write-Output $tip
hard-reset:
  stop:
  - git reset --hard HEAD
  - git reset --hard a1b2c3d
  - git reset HEAD^ --hard --quiet
  - git reset --recurse-submodules --hard upstream/main
  - git checkout main && git reset --hard 'HEAD@{2}' && git log -1
  - git --no-pager -c core.autocrlf=false reset --hard
  - /usr/bin/git -C "$HOME/my project" reset --hard
  - git reset --hard 2>&1 | head -1
  - sudo -u www-data git reset --hard origin/prod
  - command git reset --hard FETCH_HEAD
  - if [ -n "$(git status --porcelain)" ]; then git reset --hard; fi
  - bash -o pipefail -c 'git fetch --all; git reset --hard origin/dev'
  - msg=`git reset --hard HEAD~1`
  - find . -maxdepth 2 -name .git -execdir git reset --hard \;
  - |-
    # start again
    git fetch -p &&
      git reset --hard origin/HEAD
  - case "$MODE" in clean) git reset --hard ;; *) git status ;; esac
  - bash <<< "git reset --hard"
  - timeout -k 5 30 git reset --hard stable
  - powershell: try { git reset --hard HEAD } catch { Write-Error $_ }
  - powershell: Push-Location src; & git reset --hard origin/main; Pop-Location
  pass:
  - git reset
  - git reset --soft origin/main && git commit -m "squash"
  - git restore --staged README.md
  - git reset -p src/app.py
  - git stash push -m "before git reset --hard"
  - git reflog | grep -- 'reset --hard'
  - sed -i 's/git reset --hard/git stash/' README.md
  - 'git reset HEAD~1 # not --hard'
  - |-
    cat >> README.md <<EOF
    Last resort:
        git reset --hard origin/main
    EOF
  - powershell: |-
      @'
      git reset --hard
      '@ | Set-Content tips.txt
no-verify:
  stop:
  - git commit --no-verify
  - git commit -am "hotfix" --no-verify
  - git commit -nm 'temp'
  - git commit -m "bump deps" -n
  - git commit --fixup HEAD~2 --no-verify
  - git add src/app.py; git commit -s -n -m "Fix crash" -- src/app.py
  - git -C src --no-pager commit --no-verify --message="refactor"
  - /usr/local/bin/git commit --all --no-verify -m save
  - |-
    git commit --no-verify -F - <<'MSG'
    fix: don't crash on start
    MSG
  - env HUSKY=0 git commit --no-verify -m "skip"
  - 'git commit -m "feat: a; b && c" --no-verify 2>&1 | tail -3'
  - if git add -u; then git commit -n --amend -C HEAD; fi
  - sh -c 'git add -A && git commit -n -m snapshot'
  - |-
    git commit -m "Title

    A longer body." \
      --no-verify
  - git diff --name-only | xargs git commit --no-verify -m "format" --
  - sudo -u ci git commit -vn -m "build"
  - poetry run git commit -m "lock" --no-verify
  - powershell: git commit -n -m "Fix build"
  - powershell: $msg = "release"; & git.exe commit --no-verify -m $msg
  - powershell: |-
      git commit --no-verify -m @'
      Add feature

      Details here.
      '@
  pass:
  - git commit -a -m "add tests"
  - git commit -m 'Ban git commit -n' -m 'Also --no-verify.'
  - git commit --verbose --signoff
  - git clean -n
  - git verify-commit HEAD
  - git cherry-pick -n abc123 && git commit -m "pick"
  - echo "git commit --no-verify skips the hooks"
  - |-
    git commit -F - <<EOF
    hooks: reject --no-verify
    EOF
  - git commit -uno -m "tracked only"
  - powershell: git log -n 20 | Select-String 'commit --no-verify'
rm-rf:
  stop:
  - rm -rf node_modules package-lock.json
  - rm -fR ./dist
  - rm -f -R logs
  - rm --force --recursive .tox
  - rm -vrf "old builds"
  - rm --recursive -f vendor
  - /usr/bin/rm -rf /tmp/work-*
  - sudo -n -- rm -fr /opt/app/releases/old
  - npm run clean || rm -rf .next
  - test -d out && { rm -rf out; mkdir out; }
  - find . -type d -name node_modules -prune -exec rm -r -f '{}' \;
  - ls -d tmp-* | xargs -r -I % rm -rf %
  - |-
    while IFS= read -r d; do
      rm -rf "$d"
    done < stale.txt
  - env LC_ALL=C sh -c "rm -rf site/_build"
  - command rm -rf "$(pwd)/.mypy_cache" 2>/dev/null
  - tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cp README.md "$tmp"
  - eval "rm -rf build/cache"
  - pnpm exec rm -rf .turbo
  - powershell: '& ''C:\Program Files\Git\usr\bin\rm.exe'' -rf dist'
  - powershell: wsl rm -rf /tmp/build
  pass:
  - rm -fv a.tmp b.tmp
  - rm -i report-rf.txt
  - docker rm -f web
  - tar -rf backup.tar README.md
  - rm -- -rf
  - rg -F 'rm -rf' scripts/
  - find . -name '*.pyc' -exec rm -f {} +
  - 'ls build # then rm -rf build if it is stale'
  - |-
    cat <<'EOF' > WARNING.txt
    Never use $(rm -rf "$DIR") in a script.
    EOF
  - powershell: Write-Warning 'rm -rf cannot be undone'
terraform-apply:
  stop:
  - terraform apply plan.tfplan
  - terraform apply --auto-approve -parallelism=4
  - terraform -chdir="infra/modules/net" apply -lock=false
  - terraform plan -out=p && terraform apply p
  - terraform apply -destroy -auto-approve
  - ~/bin/terraform apply -replace='aws_instance.web[0]'
  - export AWS_PROFILE=dev; cd infra; terraform apply
  - yes yes | terraform apply > /tmp/tf.log
  - sudo -E terraform apply -auto-approve
  - time terraform apply -compact-warnings
  - |-
    pushd infra
    terraform init -upgrade
    terraform apply -auto-approve
    popd
  - |-
    terraform \
      -chdir=infra \
      apply -input=false -auto-approve
  - if terraform validate; then terraform apply -auto-approve; else exit 1; fi
  - ls -d envs/* | xargs -I{} terraform -chdir={} apply -auto-approve
  - |-
    bash -s <<'SH'
    cd infra
    terraform apply -auto-approve
    SH
  - env TF_IN_AUTOMATION=1 timeout 900 terraform apply saved.plan
  - aws-vault exec prod -- terraform apply
  - powershell: |-
      terraform apply -var "env=prod" `
        -auto-approve
  - powershell: C:\tools\terraform.exe apply plan.out
  - powershell: powershell -Command "cd infra; terraform apply"
  pass:
  - terraform init -backend=false
  - terraform fmt -check -recursive infra
  - terraform plan -var 'mode=apply'
  - terraform output -raw apply_role_arn
  - terraform state list | grep apply
  - kubectl apply -f terraform-operator.yaml
  - git commit -am "Gate terraform apply behind approval"
  - pgrep -af 'terraform apply'
  - |-
    terraform plan
    # terraform apply -auto-approve
  - powershell: Get-History | Where-Object CommandLine -like '*terraform apply*'
npm-publish:
  stop:
  - npm publish --tag rc
  - npm publish ./dist --ignore-scripts
  - npm publish --workspaces --access=public
  - npm ci; npm version minor; npm publish
  - npm --loglevel verbose publish
  - npm --workspace=@acme/ui --silent publish
  - ~/.nvm/versions/node/v20.11.0/bin/npm publish
  - env NPM_CONFIG_OTP=654321 npm publish
  - cd dist && npm publish > ../publish.log 2>&1
  - npm publish "$(npm pack | tail -1)"
  - for i in 1 2 3; do npm publish && break; sleep 10; done
  - pnpm exec npm publish
  - timeout 2m npm publish --registry=https://npm.example.com
  - zsh -c "npm run build && npm publish"
  - |-
    npm test \
      && npm run build \
      && npm publish
  - find packages -name package.json -maxdepth 2 -execdir npm publish \;
  - '[[ $BRANCH == main ]] && { echo releasing; npm publish; }'
  - version=$(npm publish --json | jq -r .version)
  - powershell: Push-Location packages\core; npm publish; Pop-Location
  - powershell: '& "C:\Program Files\nodejs\npm.cmd" publish --access public'
  pass:
  - npm whoami
  - npm pack --dry-run
  - npm search publish
  - npm run lint -- src/publish.js
  - npm config get registry
  - npm test && dotnet publish -c Release
  - jq '.scripts.release = "npm publish"' package.json
  - git tag -a v1.0.0 -m "Ready for npm publish"
  - |-
    cat > .github/workflows/release.yml <<'EOF'
    steps:
      - run: npm ci && npm publish
    EOF
  - powershell: Select-String -Pattern "npm publish" -Path *.md
kubectl-delete:
  stop:
  - kubectl delete deployment/web
  - kubectl delete -k overlays/staging --ignore-not-found
  - kubectl --namespace kube-system delete pod -l k8s-app=kube-dns
  - kubectl -n=dev --request-timeout 10s delete ingress app
  - kubectl delete crd widgets.example.com 2>/dev/null; kubectl apply -f crd.yaml
  - ./bin/kubectl delete sts db --cascade=orphan
  - env KUBECONFIG=kind.yaml kubectl delete ns e2e
  - kubectl get pods | awk '/Evicted/ {print $1}' | xargs -r -n 10 kubectl -n web delete pod
  - 'echo "result: $(kubectl delete job backup)"'
  - helm template app ./chart | kubectl --context=qa delete -f -
  - |-
    for p in $(kubectl get pv -o name); do
      kubectl delete "$p"
    done
  - sudo -E timeout 60 kubectl delete pod stuck --now
  - |-
    bash <<EOF
    kubectl config use-context dev
    kubectl delete all --all
    EOF
  - |-
    kubectl delete pods \
      --field-selector=status.phase=Failed \
      -A
  - bash -xc "kubectl -n $NS delete hpa api"
  - (kubectl delete ns one & kubectl delete ns two & wait)
  - if kubectl get secret tls >/dev/null; then kubectl delete secret tls; fi
  - powershell: kubectl -n staging delete deploy api | Out-Null
  - powershell: foreach ($n in @('a','b')) { & kubectl delete namespace $n }
  - powershell: Invoke-Expression "kubectl delete pod web-1"
  pass:
  - kubectl get deploy -n staging -o wide
  - kubectl get pods -l action=delete
  - kubectl create role cleaner --verb=delete --resource=pods
  - kubectl help delete
  - kubectl exec api-0 -- grep delete /var/log/app.log
  - kubectl get ns && git branch --delete old
  - grep -R "kubectl delete" scripts | wc -l
  - git commit -m 'Drop the kubectl delete step'
  - |-
    kubectl apply -f - <<'EOF'
    # undo: kubectl delete ns demo
    apiVersion: v1
    kind: Namespace
    metadata:
      name: demo
    EOF
  - powershell: 'Write-Host "Clean up with: kubectl delete ns demo"'
pip-install:
  stop:
  - pip install -e .
  - pip install -U "httpx[http2]==0.27.0"
  - pip3 install --break-system-packages pyyaml
  - python3 -m pip install -r requirements-dev.txt
  - ./venv/bin/python -m pip install build twine
  - /usr/local/bin/pip3.11 install lxml
  - sudo python3 -m pip -q install docker
  - pip --proxy http://proxy.example.com:3128 install boto3
  - python3 -m venv .venv && . .venv/bin/activate && pip install .
  - env PIP_NO_INPUT=1 pip install git+https://example.com/acme/lib.git
  - command -v ruff >/dev/null || { pip install ruff; }
  - uv run python -m pip install ipython
  - pip freeze | cut -d= -f1 | xargs pip install --upgrade
  - while read -r dep; do pip install "$dep" || echo "failed $dep"; done < deps.txt
  - |-
    sh <<'EOF'
    cd src
    pip install \
      click rich
    EOF
  - python -I -m pip install --no-deps dist/*.whl
  - conda run -n ml pip install torch
  - powershell: python -m pip install --upgrade pip; python -m pytest
  - powershell: py -3.12 -m pip install -e .
  - powershell: if (-not (Get-Command black -ErrorAction SilentlyContinue)) { pip install black }
  pass:
  - pip check
  - pip3 freeze | grep -i install
  - python -m pip download requests -d wheels
  - pip show install
  - pip config list
  - sudo apt-get install -y python3-pip
  - 'python -c "print(''try: pip install rich'')"'
  - 'git commit -m "README: add the pip install line"'
  - |-
    cat >> README.md <<'EOF'
    Set up with `pip install -e .`
    EOF
  - powershell: Get-ChildItem -Recurse *.md | Select-String 'pip install'
infra:
  stop:
  - printf 'terraform {}\n' > ./infra/versions.tf
  - |-
    tee infra/modules/net/vars.tf <<EOF
    variable "cidr" {}
    EOF
  - sed -E --in-place 's/1\.5/1.6/' infra/main.tf infra/vars.tf
  - rm -r infra
  - mv src/app.py infra/
  - cp -t infra/modules/net README.md
  - cd infra/modules/net; sed -i '/count/d' main.tf
  - ': > "infra/vars.tf"'
  - git restore --source=main infra/main.tf
  - dd if=/tmp/new.tf of=infra/main.tf
  - rsync -a --delete /tmp/modules/ infra/modules/
  - grep -rl old_name infra | xargs sed -i 's/old_name/new_name/g'
  - '{ echo ''# header''; cat /tmp/body.tf; } > src/../infra/main.tf'
  - sudo sh -c 'echo "# note" >> infra/vars.tf'
  - f=infra/main.tf; awk 'NF' "$f" > /tmp/t && mv /tmp/t "$f"
  - powershell: Clear-Content .\infra\vars.tf
  - powershell: Move-Item -Path infra\main.tf -Destination main.tf.old
  - powershell: |-
      @'
      locals {}
      '@ | Set-Content -LiteralPath 'infra\locals.tf' -Encoding utf8
  - powershell: Get-ChildItem infra -Recurse -Filter *.tf | Remove-Item
  - powershell: cd infra\modules; echo '# net' >> net\main.tf
  pass:
  - head -50 infra/modules/net/main.tf
  - diff infra/main.tf infra/vars.tf | tee /tmp/diff.txt
  - find infra -name '*.tf' -exec wc -l {} +
  - rsync -a infra/ /tmp/infra-copy/
  - sed -i 's#infra/main.tf#infra/vars.tf#' README.md
  - (cd infra && cat main.tf) > summary.txt
  - mkdir -p /tmp/demo/infra && cd /tmp/demo && touch infra/main.tf
  - |-
    cat > NOTES.md <<'EOF'
    echo x > infra/main.tf
    EOF
  - powershell: Select-String -Path infra\*.tf -Pattern 'variable' | Out-File vars.txt
  - powershell: if (Test-Path infra\main.tf) { Remove-Item build.log }
migrations:
  stop:
  - touch db/migrations/002_add_orders.sql
  - |-
    cat > ./db/migrations/002_users.sql << EOF
    CREATE TABLE users (id int);
    EOF
  - perl -i -pe 's/users/accounts/g' db/migrations/001_init.sql
  - unlink db/migrations/001_init.sql
  - mv db/migrations db/migrations_old
  - install -m 644 /tmp/fix.sql db/migrations/003_fix.sql
  - cd db; cd migrations; echo '-- reviewed' >> 001_init.sql
  - sqlite3 app.db .schema &> db/migrations/002_dump.sql
  - git rm -r db/migrations
  - ln -sf ../seed.sql db/migrations/999_seed.sql
  - tar -xzf /tmp/migrations.tgz -C db/migrations
  - wget -q -O db/migrations/005_geo.sql https://example.com/geo.sql
  - sort -o db/migrations/001_init.sql db/migrations/001_init.sql
  - cp db/migrations/001_init.sql{,.bak}
  - for n in 002 003; do cp db/seed.sql "db/migrations/${n}_data.sql"; done
  - powershell: New-Item -Path db\migrations -Name 002_orders.sql -ItemType File
  - powershell: Remove-Item db/migrations/*.sql -Force
  - powershell: Get-Content db\seed.sql | Out-File -FilePath "db\migrations\002_seed.sql"
  - powershell: Push-Location db; Copy-Item seed.sql migrations\; Pop-Location
  - powershell: '[System.IO.File]::WriteAllText("db\migrations\001_init.sql", "")'
  pass:
  - wc -l db/migrations/*.sql
  - psql -d app -f db/migrations/001_init.sql > migrate.log
  - sed -i 's/foo/bar/' db/seed.sql
  - cp -r db/migrations /tmp/migrations-backup
  - git log --oneline -- db/migrations | head
  - touch db/migrations.md
  - cd db/migrations && grep -c CREATE 001_init.sql 2>/dev/null
  - echo "rm db/migrations/001_init.sql"
  - powershell: Get-FileHash db\migrations\001_init.sql | Format-List
  - powershell: Copy-Item db\migrations\001_init.sql db\schema.sql
