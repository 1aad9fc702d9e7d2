"""Write feedback and the class report, as self-contained HTML in which students' text is text."""
