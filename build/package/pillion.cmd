@echo off
rem The CLI of the packaged app. Add this folder to your PATH.
"%~dp0..\app.asar.unpacked\node_modules\node\bin\node.exe" "%~dp0..\app.asar.unpacked\out\cli\pillion.js" %*
