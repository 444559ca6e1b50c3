"""Results that leave the viewer: tables, figures and a report."""
