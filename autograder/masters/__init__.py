"""What the master notebooks in source/ define: lessons, reference solutions and the secret."""
