// Runs a Windows program, and does to it what Windows does when its console closes: it starts a thread
// in the program at CtrlRoutine, and ends the program 5 s later. No API sends these events.
//
// Usage: console-event.exe EVENT COMMAND. The event is sent once a file named "now" exists in the
// current folder. It is 2 for a closed console, 5 for a log-off and 6 for a shutdown.

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int count, char **arguments) {
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (count != 3 || !CreateProcessA(NULL, arguments[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        return fputs("the program did not start\n", stderr), 2;
    }
    for (int look = 0; look < 1200 && GetFileAttributesA("now") == INVALID_FILE_ATTRIBUTES; look++) {
        if (WaitForSingleObject(child.hProcess, 100) != WAIT_TIMEOUT) {
            return fputs("the program ended before the event\n", stderr), 1;
        }
    }
    // A system library has the same address in every process.
    void *routine = (void *)GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    CreateRemoteThread(child.hProcess, NULL, 0, routine, (void *)(INT_PTR)atoi(arguments[1]), 0, NULL);
    if (WaitForSingleObject(child.hProcess, 5000) == WAIT_TIMEOUT) {
        TerminateProcess(child.hProcess, 1);
        return fputs("the program was still running after 5 s\n", stderr), 1;
    }
    DWORD code = 1;
    GetExitCodeProcess(child.hProcess, &code);
    return code != 0;
}
