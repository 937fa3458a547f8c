"""``python -m medkey`` is the ``medkey`` command."""

from medkey.cli import main

if __name__ == "__main__":
    main()
