"""A package, so that its daemon and browser end with it: Playwright holds the thread's event loop."""
