"""The MLflow UI on a store, for this machine only."""

import os
import socket
import sys
from pathlib import Path
from typing import NoReturn

from softsensor_cli.errors import UserError
from softsensor_cli.tracking.store import Store
from softsensor_cli.tracking.view import save_view

HOST = "127.0.0.1"


def serve(store: Store, port: int) -> NoReturn:
    """Become the server, so that Ctrl-C and other signals reach it directly."""
    if store.uri.startswith("http"):
        raise UserError("the store is an MLflow server, which has its own UI: open its address in a browser.")
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise UserError(f"cannot listen on port {port} ({error.strerror}). Choose another with --port.") from None
    print(f"MLflow UI: http://{HOST}:{port}/{save_view(store)} (Ctrl-C stops it)", flush=True)
    # In the environment, where other users of the machine cannot read a password. One worker and no job
    # runner start in half the time and a sixth of the memory.
    options = {
        "MLFLOW_BACKEND_STORE_URI": store.uri,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "PYTHONWARNINGS": "ignore",
    }
    artifacts = Path(store.output_dir, "artifacts").as_uri()
    command = ["-m", "mlflow", "server", "--host", HOST, "--port", str(port), "--workers", "1"]
    quiet = ["--uvicorn-opts", "--log-level warning", "--no-serve-artifacts", "--default-artifact-root", artifacts]
    os.execve(sys.executable, [sys.executable, *command, *quiet], os.environ | options)
