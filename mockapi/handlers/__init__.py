"""What a handler is given, returns and raises."""

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply, Stream
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call

__all__ = ["ApiError", "Call", "Reply", "Stream", "Transaction"]
