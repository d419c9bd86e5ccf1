"""Outcomes, settlement, the ledger and receipts."""
