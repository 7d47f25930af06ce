"""What terrakiln raises."""


class Error(Exception):
    """Any failure of terrakiln's."""


class InputError(Error, ValueError):
    """Bad input, or a request that cannot be met."""


class MachineError(Error, RuntimeError):
    """No adapter, a lost device, no memory left, a full disk, or a fault of terrakiln's own."""
