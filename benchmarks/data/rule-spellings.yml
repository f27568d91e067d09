force-push:
  stop:
  - git push --force
  - git push -f origin main
  - git push origin feature/login --force
  - git push -uf origin fix/typo
  - git -C . push --force origin HEAD
  - /usr/bin/git push -f
  - git add -A && git commit --amend --no-edit && git push -f
  - git push --force origin main 2>&1 | tail -5
  - GIT_SSH_COMMAND="ssh -i ~/.ssh/deploy" git push --force origin main
  - timeout 60 git push origin HEAD:main -f
  - bash -c 'git fetch && git push --force'
  - for r in origin backup; do git push -f "$r" main; done
  - |-
    git push \
      --set-upstream \
      --force \
      origin release
  - out=$(git push -f origin "$(git branch --show-current)" 2>&1); echo "$out"
  - git remote | xargs -I{} git push {} main --force
  - |-
    bash <<'EOF'
    set -e
    git rebase main
    git push --force origin HEAD
    EOF
  - if ! git push; then git -c push.default=current push -f; fi
  - sudo -u deploy env HOME=/home/deploy git --no-pager push --tags --force
  - powershell: git rebase main; if ($LASTEXITCODE -eq 0) { git push --force }
  - powershell: '& "C:\Program Files\Git\cmd\git.exe" push -f origin main'
  pass:
  - git push -u origin main
  - git push --follow-tags origin main
  - git fetch --force origin
  - 'git commit -m "docs: never run git push --force on main"'
  - grep -rn "git push -f" README.md
  - git push origin hotfix-f
  - git add -f dist/app.js && git push
  - |-
    cat > notes.md <<'EOF'
    Do not do this:
    git push --force
    EOF
  - 'git push origin main # no --force needed'
  - powershell: Write-Host "Avoid git push --force"; git push origin main
hard-reset:
  stop:
  - git reset --hard
  - git reset --hard HEAD~1
  - git reset origin/main --hard
  - git reset -q --hard HEAD
  - git fetch origin && git reset --hard origin/main
  - git -C src reset --hard
  - /usr/local/bin/git reset --hard ORIG_HEAD
  - (cd src; git reset --hard) >/dev/null 2>&1
  - git --git-dir=.git --work-tree=. reset --hard v1.2.0
  - git reset --hard "$(git merge-base HEAD main)"
  - git merge feature || { echo "merge failed"; git reset --hard; }
  - sh -c "git reset --hard && git clean -fd"
  - env GIT_TRACE=1 git reset --hard @{u}
  - git rev-parse HEAD~3 | xargs git reset --hard
  - |-
    git stash
    git checkout main
    git reset \
      --hard origin/main
  - while read -r repo; do git -C "$repo" reset --hard; done < repos.txt
  - echo 'git reset --hard HEAD' | bash
  - powershell: git fetch; git reset --hard origin/main
  - powershell: Get-ChildItem -Directory | ForEach-Object { git -C $_.FullName reset --hard }
  - powershell: git.exe reset --hard HEAD~2 2>&1 | Out-Null
  pass:
  - git reset --soft HEAD~1
  - git reset HEAD src/app.py
  - git reset --mixed origin/main
  - 'echo "to discard everything: git reset --hard"'
  - git log --grep='reset --hard' --oneline
  - git reset -- docs/hard.md
  - rg -n 'git reset --hard' .
  - |-
    git commit -F - <<'EOF'
    Explain recovery

    git reset --hard loses local work.
    EOF
  - git checkout -b reset-hard-docs
  - powershell: Select-String -Path README.md -Pattern 'git reset --hard'
no-verify:
  stop:
  - git commit --no-verify -m "wip"
  - 'git commit -m "fix: lint" --no-verify'
  - git commit -n -m "skip hooks"
  - git commit -anm "quick fix"
  - git commit --amend --no-edit --no-verify
  - git add . && git commit --no-verify -m 'update' && git push
  - git -c user.name=bot -c user.email=bot@example.com commit --no-verify -m release
  - /usr/bin/git commit -a -n -m tidy
  - |-
    git commit -m "$(cat <<'EOF'
    feat: add parser

    It doesn't handle tabs (yet).
    EOF
    )" --no-verify
  - GIT_AUTHOR_DATE="2024-01-01T10:00:00" git commit --no-verify -m backdate
  - git commit -m "try" || git commit -m "try" --no-verify
  - 'echo "chore: bump" | git commit -F - --no-verify'
  - bash -lc "git commit --no-verify -m 'from script'"
  - |-
    git commit \
      --signoff \
      --no-verify \
      -m "signed"
  - for f in src/*.py; do git add "$f"; git commit -nm "update $f"; done
  - timeout 30s git -C . commit --allow-empty --no-verify -m "trigger ci"
  - uv run git commit --no-verify -m "format"
  - git diff --cached --quiet || (git commit -qn -m autosave)
  - powershell: git add -A; git commit -m "wip" --no-verify
  - powershell: |-
      git commit `
        --no-verify `
        -m 'Update docs'
  pass:
  - 'git commit -m "fix: handle empty input"'
  - 'git commit -m "docs: explain why --no-verify is banned"'
  - git commit --amend --no-edit
  - git log -n 5 --oneline
  - git commit -am "support the -n flag"
  - git commit --no-gpg-sign -m "unsigned"
  - grep -rn -- '--no-verify' .github/
  - |-
    git commit -m "$(cat <<'EOF'
    Tighten hooks

    git commit --no-verify is no longer needed.
    EOF
    )"
  - git commit -m "update" && git status | head -n 3
  - powershell: git commit -m 'Remove git commit --no-verify from the guide'
rm-rf:
  stop:
  - rm -rf build
  - rm -fr node_modules dist
  - rm -r -f .cache
  - rm --recursive --force coverage
  - rm -Rf target/
  - rm -rfv tmp/*
  - /bin/rm -rf .venv
  - sudo rm -rf /var/tmp/app-build
  - rm build -rf
  - cd src && rm -rf __pycache__ && cd ..
  - find . -name __pycache__ -type d -exec rm -rf {} +
  - find . -name '*.egg-info' -print0 | xargs -0 rm -rf
  - for d in build dist; do [ -d "$d" ] && rm -rf "$d"; done
  - bash -c 'rm -f -r out; mkdir out'
  - \rm -rf -- "$BUILD_DIR"
  - |-
    rm -r \
      --force \
      .pytest_cache
  - |-
    sh <<EOF
    rm -rf staging
    mkdir staging
    EOF
  - timeout 120 nice -n 10 rm -rf data/cache &
  - powershell: bash -c "rm -rf build"
  - powershell: rm -Recurse -Force .\build
  pass:
  - rm -f build.log
  - rm notes.txt
  - rmdir build
  - echo "clean with rm -rf build"
  - grep -rf patterns.txt src/
  - cp -rf assets public/
  - git commit -m "Replace rm -rf with a safer clean"
  - |-
    cat > Makefile <<'EOF'
    clean: ; rm -rf build
    EOF
  - rm -f out.txt && ls -R src
  - powershell: Get-Content README.md | Select-String "rm -rf"
terraform-apply:
  stop:
  - terraform apply
  - terraform apply -auto-approve
  - terraform -chdir=infra apply
  - cd infra && terraform init && terraform apply tfplan
  - terraform apply -var-file=prod.tfvars -target=module.net
  - /usr/local/bin/terraform apply -input=false plan.out
  - TF_VAR_region=eu-west-1 AWS_PROFILE=prod terraform apply
  - echo yes | terraform apply
  - terraform apply -auto-approve -no-color 2>&1 | tee apply.log
  - timeout 20m terraform -chdir=infra apply -auto-approve
  - (cd infra/modules/net && terraform apply)
  - |-
    terraform apply \
      -var 'size=3' \
      -auto-approve
  - for w in dev prod; do terraform workspace select "$w" && terraform apply -auto-approve; done
  - bash -c "cd infra; terraform apply -auto-approve"
  - nohup terraform apply -auto-approve > apply.log 2>&1 &
  - env -u AWS_PROFILE terraform apply plan.bin
  - result="$(terraform apply -json -auto-approve)"
  - powershell: Set-Location infra; terraform apply -auto-approve
  - powershell: '& .\terraform.exe -chdir=infra apply'
  - powershell: $env:TF_LOG = 'DEBUG'; terraform apply tfplan | Tee-Object apply.log
  pass:
  - terraform plan
  - terraform -chdir=infra validate
  - terraform plan -out=apply.tfplan
  - terraform show -json tfplan | jq .resource_changes
  - 'echo "Next step: terraform apply"'
  - grep -rn 'terraform apply' .github/workflows
  - terraform init && git apply fix.patch
  - gh pr create --title "Add VPC" --body 'Run `terraform apply` after the merge'
  - |-
    cat <<EOF > RUNBOOK.md
    terraform plan
    terraform apply
    EOF
  - powershell: terraform plan; Write-Output "Review, then terraform apply"
npm-publish:
  stop:
  - npm publish
  - npm publish --access public
  - npm publish --tag next ./pkg-1.0.0.tgz
  - npm run build && npm test && npm publish
  - npm --registry https://registry.example.com publish
  - npm -w packages/core publish
  - /usr/local/bin/npm publish --otp=123456
  - NODE_AUTH_TOKEN=$TOKEN npm publish --provenance
  - (cd packages/cli && npm publish)
  - npm publish 2>&1 | tail -20
  - for p in packages/*; do npm publish "./$p"; done
  - npx npm@10 publish
  - sudo -E npm publish
  - bash -ec 'npm version patch; npm publish'
  - |-
    npm publish \
      --access restricted \
      --tag beta
  - ls ./*.tgz | xargs -n1 npm publish
  - |-
    if npm view mypkg@1.2.0 >/dev/null 2>&1; then
      echo exists
    else
      npm publish
    fi
  - powershell: npm run build; if ($?) { npm publish --access public }
  - powershell: npm.cmd publish
  - powershell: cmd /c "npm publish --tag latest"
  pass:
  - npm pack
  - npm install --save-dev publish-please
  - npm view mypkg versions
  - npm help publish
  - npm run build && echo "ready for npm publish"
  - 'git commit -m "ci: npm publish on tags"'
  - grep -n "npm publish" package.json
  - npm pkg set scripts.release="npm publish"
  - |-
    tee RELEASING.md <<'EOF'
    npm version minor
    npm publish
    EOF
  - powershell: 'npm test # npm publish comes later'
kubectl-delete:
  stop:
  - kubectl delete pod web-0
  - kubectl delete -f k8s/deploy.yaml
  - kubectl -n staging delete deployment api
  - kubectl --context prod --namespace=web delete svc frontend
  - kubectl delete pods --all --grace-period=0 --force
  - /usr/local/bin/kubectl delete ns preview-42
  - KUBECONFIG=~/.kube/dev kubectl delete job migrate
  - kubectl get pods -o name | grep worker | xargs kubectl delete
  - kubectl delete pod $(kubectl get pods -l app=web -o jsonpath='{.items[0].metadata.name}')
  - kustomize build overlays/dev | kubectl delete -f -
  - for n in a b; do kubectl -n "$n" delete cm settings; done
  - sudo kubectl --kubeconfig /etc/kubernetes/admin.conf delete node worker-2
  - |-
    kubectl delete -f - <<EOF
    apiVersion: v1
    kind: Pod
    metadata:
      name: debug
    EOF
  - |-
    kubectl \
      -n prod \
      delete secret old-token
  - timeout 90 sh -c 'kubectl delete pvc data-0 --wait'
  - kubectl get jobs -o name | while read j; do kubectl delete "$j"; done
  - kubectl get pod debug && kubectl delete pod debug || true
  - powershell: kubectl delete pod web-0 -n default
  - powershell: kubectl get pods -o name | ForEach-Object { kubectl delete $_ }
  - powershell: $out = kubectl.exe --context dev delete ns test
  pass:
  - kubectl get pods -A
  - kubectl describe pod delete-worker-0
  - kubectl auth can-i delete pods
  - kubectl logs api-0 | grep delete
  - kubectl apply -f jobs/delete-old-rows.yaml
  - echo 'kubectl delete pod web-0' >> todo.txt
  - kubectl config delete-context old
  - history | grep "kubectl delete"
  - |-
    cat <<'EOF'
    To clean up, run:
    kubectl delete ns demo
    EOF
  - powershell: kubectl get events | Select-String delete
pip-install:
  stop:
  - pip install requests
  - pip install -r requirements.txt
  - pip3 install --user black
  - python -m pip install --upgrade pip
  - python3.12 -m pip install -e '.[dev]'
  - .venv/bin/pip install pytest
  - sudo -H pip install awscli
  - pip --no-cache-dir install numpy
  - source .venv/bin/activate && pip install -q flask 2>&1 | tail -1
  - PIP_INDEX_URL=https://pypi.example.com/simple pip install internal-lib
  - python -c "import yaml" 2>/dev/null || pip install pyyaml
  - uv run pip install rich
  - cat requirements.txt | xargs -n 1 pip install
  - for p in ruff mypy; do python3 -m pip install "$p"; done
  - bash -c "pip install 'django>=5'"
  - |-
    timeout 300 /usr/bin/python3 -m pip \
      --disable-pip-version-check \
      install pandas
  - poetry run pip install wheel
  - powershell: py -m pip install requests
  - powershell: .\.venv\Scripts\pip.exe install -r requirements.txt
  - powershell: '& ".\.venv\Scripts\python.exe" -m pip install pytest'
  pass:
  - pip list --outdated
  - pip show requests
  - python -m pip freeze > requirements.txt
  - pip uninstall -y requests
  - pip help install
  - echo "Run pip install -r requirements.txt first"
  - grep -n 'pip install' Dockerfile
  - |-
    cat > Dockerfile <<'EOF'
    FROM python:3.12
    RUN pip install flask
    EOF
  - pip --version && npm install
  - powershell: Add-Content README.md 'pip install mytool'
infra:
  stop:
  - echo '# managed' >> infra/main.tf
  - |-
    cat > infra/outputs.tf <<'EOF'
    output "id" { value = 1 }
    EOF
  - sed -i 's/t2.micro/t3.small/' infra/main.tf
  - rm infra/vars.tf
  - mv infra/vars.tf vars.tf.old
  - cp /tmp/main.tf infra/modules/net/
  - printf 'region = "eu"\n' | sudo tee -a ./infra/prod.tfvars >/dev/null
  - cd infra && echo 'variable "x" {}' >> vars.tf
  - (cd infra/modules; rm -r net)
  - perl -pi -e 's/old/new/g' infra/*.tf
  - find infra -name '*.tf' -exec sed -i 's/foo/bar/' {} +
  - git rm infra/modules/net/main.tf
  - cd src && touch ../infra/backend.tf
  - bash -c 'sort infra/vars.tf > /tmp/v && mv /tmp/v infra/vars.tf'
  - for f in infra/*.tf; do echo >> "$f"; done
  - powershell: Set-Content -Path infra\main.tf -Value '# empty'
  - powershell: Remove-Item -Recurse -Force .\infra\modules
  - powershell: '''locals {}'' | Out-File -Append infra/vars.tf'
  - powershell: Set-Location infra; New-Item -ItemType File outputs.tf
  - powershell: Copy-Item README.md -Destination infra\README.md
  pass:
  - cat infra/main.tf
  - grep -rn resource infra/ > /tmp/resources.txt
  - sed -n '1,20p' infra/vars.tf
  - cp infra/main.tf /tmp/main.tf.bak
  - echo "see infra/main.tf" >> README.md
  - cd infra && ls -la && cd .. && touch src/new.py
  - touch infrastructure.md
  - tar czf /tmp/infra.tgz infra
  - powershell: Get-Content infra\main.tf | Set-Content main-copy.txt
  - powershell: Copy-Item -Path infra\vars.tf -Destination $env:TEMP
migrations:
  stop:
  - echo 'ALTER TABLE users ADD age int;' > db/migrations/002_age.sql
  - |-
    cat <<'SQL' >> db/migrations/001_init.sql
    CREATE INDEX i ON users(id);
    SQL
  - sed -i.bak -e 's/INT/BIGINT/' db/migrations/001_init.sql
  - rm -f db/migrations/*.sql
  - git mv db/migrations/001_init.sql db/migrations/0001_init.sql
  - cp db/seed.sql db/migrations/002_seed.sql
  - cd db && touch migrations/003_empty.sql
  - pg_dump --schema-only app | tee db/migrations/002_schema.sql
  - truncate -s 0 db/migrations/001_init.sql
  - rm -rf db
  - find db/migrations -type f -delete
  - curl -fsSL -o db/migrations/004_auth.sql https://example.com/auth.sql
  - git checkout HEAD~1 -- db/migrations/001_init.sql
  - echo 'SELECT 1;' > "db/migrations/$(date +%s)_noop.sql"
  - pushd db/migrations >/dev/null; mv 001_init.sql 001_old.sql; popd
  - powershell: Add-Content db\migrations\001_init.sql 'DROP TABLE old;'
  - powershell: (Get-Content db/migrations/001_init.sql) -replace 'INT','BIGINT' | Set-Content db/migrations/001_init.sql
  - powershell: Rename-Item db\migrations\001_init.sql 001_start.sql
  - powershell: cd db\migrations; del 001_init.sql
  - powershell: '"SELECT 1;" > .\db\migrations\002_noop.sql'
  pass:
  - ls -l db/migrations
  - sqlite3 /tmp/test.db < db/migrations/001_init.sql
  - echo 'INSERT INTO t VALUES (1);' >> db/seed.sql
  - cat db/migrations/*.sql > /tmp/schema.sql
  - git diff HEAD -- db/migrations/
  - sed 's/INT/BIGINT/' db/migrations/001_init.sql
  - cd db && cp migrations/001_init.sql schema.sql
  - 'git commit -m "docs: never rm db/migrations/001_init.sql"'
  - powershell: Get-ChildItem db\migrations -Filter *.sql | Out-File list.txt
  - powershell: Set-Content -Path notes.txt -Value 'db/migrations/001_init.sql'
