@echo off
rem ASCII only, since cmd reads this file in the machine's code page: the French is worded to need no accent.
rem No brackets around commands: the folder's name may hold some, as in "trash-jdr (1)".
setlocal DisableDelayedExpansion
title T.R.A.S.H - fermer cette console pour quitter
if not exist "%~dp0{program}\python.exe" goto zipped

echo Un instant...
"%~dp0{program}\python.exe" -m launch start
if "%errorlevel%"=="0" exit /b 0
echo.
echo T.R.A.S.H n'a pas pu continuer. Vos campagnes sont toujours sur cet ordinateur.
echo Lisez le message ci-dessus, puis le fichier LISEZ-MOI.
goto wait

:zipped
echo.
echo Il faut d'abord extraire le fichier zip :
echo.
echo   1. Faites un clic droit sur le fichier zip, puis choisissez "Extraire tout".
echo   2. Attendez la fin de l'extraction.
echo   3. Dans le dossier obtenu, double-cliquez sur "Lancer T.R.A.S.H".
echo.
echo Si ce message revient ensuite, votre antivirus a sans doute pris un fichier : voyez LISEZ-MOI.

:wait
echo.
pause
exit /b 1
