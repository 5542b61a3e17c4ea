__version__: str

# runtime.rs

def after_fork() -> None: ...
