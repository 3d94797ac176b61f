"""Collections of records: writing, filtering, sorting, paging and relating them."""
