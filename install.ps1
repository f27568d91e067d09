# Install or upgrade agent-memory for this user. `./install.ps1 --help` lists the options.
$installer = Join-Path (Join-Path $PSScriptRoot 'scripts') 'install.py'
$candidates = @($env:PYTHON, 'py', 'python3', 'python', 'python3.15', 'python3.14', 'python3.13', 'python3.12', 'python3.11')
foreach ($python in $candidates) {
    if (-not $python -or -not (Get-Command $python -ErrorAction SilentlyContinue)) { continue }
    & $python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>$null
    if ($LASTEXITCODE -eq 0) {
        & $python $installer @args
        exit $LASTEXITCODE
    }
}
[Console]::Error.WriteLine('agent-memory needs Python 3.11 or newer. Install it, or set PYTHON to its path.')
exit 1
