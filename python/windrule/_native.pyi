__version__: str

# runtime.rs

def after_fork() -> None: ...

# color.rs

def rgba(name: str, value: object) -> tuple[float, float, float, float]: ...
