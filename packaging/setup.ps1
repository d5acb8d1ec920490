<#
.SYNOPSIS
Install YazSes from this checkout, fetch its model and start dictation. Safe to run again.
.PARAMETER Voice
Add the voice, so that agents can speak.
.PARAMETER Remove
Stop YazSes, disconnect it, and delete what this script installed. Your own files stay.
#>
param([switch]$Voice, [switch]$Remove)

Set-Location -LiteralPath (Split-Path -Parent $PSScriptRoot)
$env:NoDefaultCurrentDirectoryInExePath = '1'
$scripts = Join-Path $PWD.ProviderPath '.venv\Scripts'
$python, $yazses = (Join-Path $scripts 'python.exe'), (Join-Path $scripts 'yazses.exe')
# Only our own commands go on the PATH. The venv's folder would put its Python there too.
$commands = Join-Path $PWD.ProviderPath '.setup\bin'

function Stop-Setup($reason) {
    [Console]::Error.WriteLine($reason)
    exit 1
}

function Invoke-Step {
    $program, $rest = $args
    $global:LASTEXITCODE = 1 # It stays so if the program cannot start.
    & $program @($rest)
    if ($global:LASTEXITCODE) { Stop-Setup "That step failed: $args" }
}

# ONNX Runtime and CTranslate2 have wheels only for these.
function Test-Python {
    $program, $rest = $args
    $check = 'import sys, sysconfig as s; sys.exit(not ((3, 11) <= sys.version_info < (3, 15) ' +
        "and s.get_platform() == 'win-amd64' and not s.get_config_var('Py_GIL_DISABLED')))"
    try { & $program @($rest) -I -c $check 2>&1 | Out-Null } catch { return $false }
    $global:LASTEXITCODE -eq 0
}

function New-Venv {
    $candidates = @('3.14', '3.13', '3.12', '3.11' | ForEach-Object { , @('py', "-$_") }) + , @('python')
    foreach ($candidate in $candidates) {
        if (Test-Python @candidate) {
            Invoke-Step @candidate -I -m venv --clear .venv
            return
        }
    }
    Stop-Setup ('YazSes needs a 64-bit Python from 3.11 to 3.14. Run `winget install ' +
        '--architecture x64 Python.Python.3.13`, open a new terminal, and run this again.')
}

# The value is read and written unexpanded, so that entries such as %USERPROFILE% stay as they are.
function Set-OnPath([bool]$isWanted) {
    $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $others = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' |
        Where-Object { $_ -and $_ -ne $commands })
    $key.SetValue('Path', (($others + @($commands | Where-Object { $isWanted })) -join ';'), 'ExpandString')
    # Setting any variable this way tells Explorer to read them all again.
    [Environment]::SetEnvironmentVariable('YazSesSetup', [NullString]::Value, 'User')
}

# Windows does not let the files of a running program be replaced.
if (Test-Path -LiteralPath $yazses) { & $yazses stop }
$ours = { $_.Path -and (Split-Path -Parent $_.Path) -in $scripts, $commands }
Get-Process | Where-Object $ours | Wait-Process -Timeout 5 -ErrorAction Ignore
if (Get-Process | Where-Object $ours) {
    Stop-Setup 'YazSes is still in use. Close your coding agents, and run this again.'
}

if ($Remove) {
    if (Test-Path -LiteralPath $yazses) {
        Invoke-Step $yazses connect --remove --yes
        Invoke-Step $yazses service uninstall
    }
    Set-OnPath $false
    # A folder may seem not yet empty just after its files were deleted.
    foreach ($attempt in 1..3) {
        Remove-Item -Recurse -Force .venv, .setup, yazses.egg-info -ErrorAction Ignore
    }
    if (Test-Path .venv) { Stop-Setup 'Some files in .venv are in use. Run this again.' }
    "YazSes is removed. Your settings and models are still in $env:LOCALAPPDATA\yazses."
    exit
}

if (-not (Test-Python $python)) { New-Venv }
"Installing Python packages into $($PWD.ProviderPath)\.venv"
$project = if ($Voice) { '.[voice]' } else { '.' }
Invoke-Step $python -m pip install --quiet --disable-pip-version-check -c requirements.lock -e $project

New-Item -ItemType Directory -Force $commands | Out-Null
Copy-Item -LiteralPath $yazses, (Join-Path $scripts 'yazses-mcp.exe') -Destination $commands
Set-OnPath $true

'Fetching the first speech model (293 MB) if it is missing, and transcribing a sample:'
Invoke-Step $yazses transcribe yazses/audio/sample.ogg
Invoke-Step $yazses start
'Terminals that you open from now on know the command `yazses`.'
