@echo run: on Windows, use hunch.exe from a release's zip, or run this under WSL 1>&2
@exit /b 1
