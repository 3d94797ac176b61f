"""OpenAPI documents: load, route, decode, validate and sample. This package knows nothing of the rest."""

from mockapi.spec.decoding import Inputs
from mockapi.spec.document import Document, load_document
from mockapi.spec.errors import FileError, Invalid, MalformedBody, NoRoute, UnsupportedMedia, Violation, WrongMethod
from mockapi.spec.files import read_content, read_data
from mockapi.spec.grammar import operations_in
from mockapi.spec.media import Upload, form_fields, parse_json
from mockapi.spec.operation import Callback, Operation
from mockapi.spec.request import Request
from mockapi.spec.security import Scheme
from mockapi.spec.styles import Parameter
lazy from mockapi.spec.writing import example_request

__all__ = [
    "Callback",
    "Document",
    "FileError",
    "Inputs",
    "Invalid",
    "MalformedBody",
    "NoRoute",
    "Operation",
    "Parameter",
    "Request",
    "Scheme",
    "UnsupportedMedia",
    "Upload",
    "Violation",
    "WrongMethod",
    "example_request",
    "form_fields",
    "load_document",
    "operations_in",
    "parse_json",
    "read_content",
    "read_data",
]
