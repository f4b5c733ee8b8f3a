@echo off
rem The trash-jdr command, for those who use a terminal.
"%~dp0python.exe" -m launch %*
exit /b %errorlevel%
