"""The OAuth 2 and OpenID Connect endpoints of a document. Nothing here is loaded before the first call to one."""
