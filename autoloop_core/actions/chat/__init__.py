"""What people say and press: pairing, the inbox, plans, orders and talk."""
