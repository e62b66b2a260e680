# Confined grading for macOS and Windows. docs/deploying.md has the commands.
ARG BASE=docker.io/library/debian:bookworm-slim
FROM ${BASE}

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-venv \
    && rm -rf /var/lib/apt/lists/*

# .dockerignore keeps the answers and the class's records out of the image.
COPY . /tmp/course
# Packages that your own assignments import, such as "pandas scikit-learn".
ARG PACKAGES=""
RUN python3 -m venv /opt/course \
    && /opt/course/bin/pip install --no-cache-dir /tmp/course ${PACKAGES} \
    && rm -rf /tmp/course

# Python imports from the image alone: confinement cannot grant access to a folder of the host.
ENV PATH=/opt/course/bin:$PATH PYTHONSAFEPATH=1 LANG=C.UTF-8
WORKDIR /course
ENTRYPOINT ["course"]
