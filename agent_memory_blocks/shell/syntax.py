"""The options of common programs, as far as it takes to tell options, their values and operands apart.

In an entry, commas join the spellings of one option, of which the last is its name here. `=` marks an option that takes
a value, and `?` one whose value is optional and has to be attached. A letter may be combined with others after one
dash. A program that has entries for subcommands takes its own options only before the subcommand.
"""

from __future__ import annotations

_NODE_PACKAGES = (
    "g,global f,force y,yes D,save-dev r,recursive C,prefix,dir,cwd= workspace= F,filter= registry= userconfig= "
    "loglevel= tag= access= p,package= c,call= s,silent"
)
_CONTAINER = (
    "e,env= env-file= u,user= w,workdir= v,volume= p,publish= name= network= platform= entrypoint= mount= l,label= "
    "d,detach i,interactive t,tty"
)
_UV_RUN = (
    "with= with-requirements= with-editable= p,python= project= directory= package= extra= group= env-file= from= "
    "spec= index= m,module"
)
_GREP = "e,regexp= f,file= m,max-count= A= B= C= include= exclude= exclude-dir= l,files-with-matches"

COMMON = "f,force r,recursive y,yes g,global a,all"
"""What is assumed of a program that has no entry."""
CMDLET = (
    "r,recurse,recursive f,force whatif confirm append nonewline passthru file directory wait nonewwindow "
    "literalpath,filepath,path= destinationpath,destination= value= newname= name= type,itemtype= encoding= filter= "
    "include= exclude= inputobject= ea,erroraction= outfile= uri= args,argumentlist= workingdirectory= command="
)
OPTIONS = {
    "git": "C= c= git-dir= work-tree= namespace= config-env= P,no-pager p,paginate bare no-optional-locks "
    "literal-pathspecs no-replace-objects",
    "git add": "f,force A,all u,update p,patch n,dry-run",
    "git branch": "d,delete f,force m,move r,remotes a,all",
    "git checkout": "f,force b= B= p,patch",
    "git clean": "f,force d x X n,dry-run e,exclude=",
    "git commit": "n,no-verify a,all amend m,message= F,file= C,reuse-message= c,reedit-message= author= date= fixup= "
    "t,template= trailer= S,gpg-sign? u,untracked-files? s,signoff",
    "git merge": "m,message= s,strategy= X,strategy-option= no-verify no-ff squash",
    "git mv": "f,force n,dry-run",
    "git pull": "r,rebase f,force",
    "git push": "f,force force-with-lease? u,set-upstream d,delete n,dry-run o,push-option= repo= no-verify tags all",
    "git rebase": "i,interactive x,exec= onto=",
    "git reset": "hard soft mixed q,quiet",
    "git restore": "s,source= S,staged W,worktree",
    "git rm": "r,recursive f,force cached n,dry-run",
    "git stash": "m,message= u,include-untracked a,all",
    "git submodule": "recursive q,quiet f,force",
    "git switch": "c,create= C,force-create= f,discard-changes,force",
    "git tag": "d,delete f,force a,annotate m,message=",
    "gh": "R,repo= X,method= t,title= b,body= f,raw-field= F,field= H,header= q,jq= y,yes",
    "rm": "r,R,recursive f,force d,dir v,verbose i",
    "cp": "r,R,recursive f,force a,archive t,target-directory= T,no-target-directory S,suffix=",
    "mv": "f,force t,target-directory= T,no-target-directory S,suffix=",
    "ln": "s,symbolic f,force t,target-directory=",
    "install": "m,mode= o,owner= g,group= t,target-directory= d,directory",
    "rsync": "e,rsh= exclude= include= f,filter= n,dry-run a,archive r,recursive delete",
    "chmod": "R,recursive reference=",
    "chown": "R,recursive reference=",
    "touch": "r,reference= d,date= t=",
    "truncate": "s,size= r,reference=",
    "mkdir": "p,parents m,mode=",
    "sed": "i,in-place? e,expression= f,file= E,r,regexp-extended n,quiet",
    "perl": "i,in-place? e,E,expression= M= I= 0? l p n",
    "awk": "i,include= f,file= v= F=",
    "sort": "o,output= k,key= t=",
    "patch": "i,input= o,output= p,strip= d,directory= dry-run",
    "tar": "x,extract c,create f,file= C,directory=",
    "unzip": "d= l",
    "curl": "X,request= o,output= H,header= d,data= u,user= k,insecure L,location s,silent f,fail",
    "wget": "O,output-document= P,directory-prefix= q,quiet",
    "grep": f"{_GREP} r,R,recursive",
    "rg": f"{_GREP} g,glob= t,type=",
    "kill": "s,signal= 9,KILL,SIGKILL",
    "make": "C,directory= f,file= j,jobs? n,just-print,dry-run",
    "npm": f"{_NODE_PACKAGES} w,workspace=",
    "pnpm": _NODE_PACKAGES,
    "yarn": _NODE_PACKAGES,
    "bun": f"{_NODE_PACKAGES} t,test-name-pattern= timeout=",
    "npx": _NODE_PACKAGES,
    "pnpx": _NODE_PACKAGES,
    "bunx": _NODE_PACKAGES,
    "pip": "r,requirement= e,editable= U,upgrade i,index-url= c,constraint= t,target= python= proxy= cache-dir= y,yes",
    "python": "m= c= W= X=",
    "uv": _UV_RUN,
    "uvx": _UV_RUN,
    "pipx": _UV_RUN,
    "poetry": "C,directory= P,project=",
    "conda": "n,name= p,prefix= y,yes",
    "pytest": "k= m= p= n= c= o= W= r= tb= maxfail= deselect= ignore= timeout= rootdir= last-failed,lf",
    "go": "C= run= skip= tags= count= timeout= o= p= parallel= coverprofile= ldflags=",
    "cargo": "p,package= F,features= manifest-path= test= j,jobs= target=",
    "terraform": "chdir= var= var-file= target= out=",
    "kubectl": "n,namespace= context= kubeconfig= cluster= user= as= s,server= f,filename= l,selector= o,output= "
    "c,container= A,all-namespaces R,recursive force all",
    "helm": "n,namespace= kube-context= kubeconfig= f,values= set=",
    "aws": "profile= region= output= endpoint-url= query= dryrun,dry-run",
    "docker": "H,host= c,context= config= l,log-level= D,debug",
    "docker rm": "f,force v,volumes",
    "docker run": _CONTAINER,
    "docker exec": _CONTAINER,
    "docker build": "f,file= t,tag=",
    "docker compose": "f,file= p,project-name= env-file= profile= project-directory=",
    "docker compose down": "v,volumes t,timeout= rmi=",
    "docker compose up": "d,detach",
    "docker compose run": _CONTAINER,
    "docker compose exec": _CONTAINER,
    "bash": "c n o= O= s",
    "pwsh": "c,command f,file= ep,executionpolicy= wd,workingdirectory= w,windowstyle=",
    "sudo": "u,user= g,group= h,host= p,prompt= C= D,chdir= l,list",
    "doas": "u=",
    "su": "c,command= s,shell=",
    "env": "u,unset= C,chdir= S,split-string=",
    "timeout": "s,signal= k,kill-after=",
    "nice": "n,adjustment=",
    "ionice": "c,class= n,classdata=",
    "stdbuf": "i= o= e=",
    "time": "f,format= o,output=",
    "exec": "a=",
    "command": "v,V,describe",
    "flock": "w,timeout= c,command=",
    "watch": "n,interval=",
    "xargs": "I,J,replace-with= i,replace? n,max-args= P,max-procs= L= d,delimiter= a,arg-file= s= E=",
    "parallel": "j,jobs=",
    "ssh": "i= p= o= l= F= J= L= R= D=",
    "doppler": "p,project= c,config=",
    "dotenv": "e= f= v=",
    "agent-memory": "C,directory= home= scope=",
}
SINGLE_DASH = ("go", "terraform", "tofu", "find", "java", "kill", "pwsh")
"""These programs write long options with one dash, and do not combine letters."""

SAME_SUBCOMMANDS = {
    "npm": {"i": "install", "add": "install", "rm": "uninstall", "remove": "uninstall", "un": "uninstall", "t": "test"}
    | {"run-script": "run", "x": "exec", "up": "update", "pub": "publish"},
    "pnpm": {"i": "install", "rm": "remove", "t": "test", "up": "update"},
    "bun": {"i": "install", "rm": "remove"},
    "cargo": {"t": "test", "b": "build", "c": "check", "r": "run"},
    "kubectl": {"ns": "namespace", "namespaces": "namespace", "po": "pod", "pods": "pod", "svc": "service"}
    | {"deploy": "deployment", "deployments": "deployment"},
    "helm": {"delete": "uninstall", "del": "uninstall", "un": "uninstall"},
    "mise": {"r": "run", "x": "exec"},
}
SHORTHANDS = {
    "git branch": {"D": ("delete", "force"), "M": ("move", "force")},
}
"""Options that stand for several others."""
OPERAND_EXTRAS = {
    "git push": r"^\+|^.*:|refs/heads/",
    "ssh": r"^.*@",
    "kubectl": r"/.*",
    "chmod": r"^0(?=\d{3})",
    "systemctl": r"\.service$",
    "rm": r"(?<=/)\*$",
}
"""What an operand may have besides the word that a person would name, as `deploy@prod` has for `prod`."""
