/* A program's entry, in a file of its own so that a DLL links without a main. */
int main(int count, char **arguments);
void ExitProcess(unsigned code);

/* Rust asks Windows for the arguments itself. */
void mainCRTStartup(void) { ExitProcess(main(0, 0)); }
