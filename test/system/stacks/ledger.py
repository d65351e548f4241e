"""An API that leaves all checks of its callers to the gateway."""

from fastapi import FastAPI

app = FastAPI(title="Ledger")


@app.get("/internal/export")
def read_export():
    return [{"id": 1, "account": "NL00 BANK 0123 4567 89", "balance": 4200}]
