# One image for the services, the explorer, the Prefect server and its worker. See docs/deployment.md.

# Any Debian or Ubuntu whose python3 is 3.11 to 3.14. torch's CUDA build brings its own libraries.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates python3 python3-venv tini \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/polyseme \
    && groupadd --gid 10001 polyseme \
    && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home polyseme \
    && install -d -o polyseme -g polyseme /store /models /work /prefect

ENV PATH=/opt/polyseme/bin:$PATH \
    PIP_CONSTRAINT=/usr/src/polyseme/constraints.txt \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_NO_CACHE_DIR=1
WORKDIR /usr/src/polyseme
COPY constraints.txt ./

# cpu or cuda.
ARG VARIANT=cpu
# The index to take torch from. PyPI has only the CUDA build for Linux.
ARG TORCH_INDEX=
# The optional secret `pip` is a pip.conf, for a mirror. It does not stay in the image.
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    case "$VARIANT" in \
        cpu) build=+cpu ;; \
        cuda) build= ;; \
        *) echo "VARIANT is cpu or cuda, not '$VARIANT'" >&2; exit 1 ;; \
    esac \
    && torch="$(grep -o '^torch==[^;]*' constraints.txt)$build" \
    && if ! pip install --no-deps ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} "$torch"; then \
        echo "Cannot install $torch. Set the build argument TORCH_INDEX to the --index-url" \
            "that PyTorch's \"Get Started\" page gives for Linux, pip and $VARIANT." >&2; \
        exit 1; \
    fi

# The libraries get a layer of their own, which a change to polyseme's code leaves as it is.
COPY pyproject.toml ./
ARG EXTRAS=dask
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    python -c "import sys, tomllib; \
project = tomllib.load(sys.stdin.buffer)['project']; \
extras = [project['optional-dependencies'][name] for name in sys.argv[1].split(',')]; \
print(*sum(extras, project['dependencies']), sep='\n')" "$EXTRAS" <pyproject.toml >requirements.txt \
    && pip install --requirement requirements.txt \
    && python -c "import sys, torch; \
wrong = bool(torch.version.cuda) != (sys.argv[1] == 'cuda'); \
sys.exit(wrong and f'torch {torch.__version__} is no {sys.argv[1]} build')" "$VARIANT"

COPY . ./
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    pip install --no-deps . \
    && pip check \
    && install -m 755 deploy/check-volumes.sh /usr/local/bin/check-volumes \
    && install -m 755 deploy/grpc_ready.py /usr/local/bin/grpc-ready

# polyseme turns telemetry off when it is imported, but `prefect` starts without it.
ENV DO_NOT_TRACK=1 \
    HF_HUB_DISABLE_TELEMETRY=1 \
    ORT_DISABLE_TELEMETRY=1 \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS=false
# Nothing is written outside these folders and /tmp, so the root can be read-only.
ENV HF_HOME=/models \
    HOME=/tmp \
    POLYSEME_STORE=/store \
    PREFECT_SERVER_UI_STATIC_DIRECTORY=/tmp/prefect-ui \
    PYTHONUNBUFFERED=1
# GKE mounts NVIDIA's driver here, and does not tell the loader as the container toolkit does.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
WORKDIR /work
# A number, since Kubernetes cannot tell from a name that the user is not root.
USER 10001:10001
# As process 1, Python would ignore SIGTERM while it starts, and never reap a run's orphans.
ENTRYPOINT ["tini", "-s", "--", "check-volumes", "/store", "/models", "/work", "/prefect", "--"]
CMD ["polyseme", "--help"]
