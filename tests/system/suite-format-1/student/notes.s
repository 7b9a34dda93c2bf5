this is not built
