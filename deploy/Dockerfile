# In an unpacked release:
#   docker build -f deploy/Dockerfile -t headway .
#   docker run --init -p 127.0.0.1:8081:8081 -v headway:/var/lib/headway headway
# With that command, jobs run inside the container, so they end with it. Add the programs that they need.
# The Helm chart also runs this image as the Pod of each job that names no other.
# Another BASE needs Java 17 or later, bash, tar, and curl or wget.
ARG BASE=docker.io/library/eclipse-temurin:17-jre
FROM $BASE

COPY . /opt/headway
RUN /opt/headway/bin/tune \
 && echo 'headway:x:999:999::/var/lib/headway:/bin/sh' >>/etc/passwd \
 && mkdir -p /var/lib/headway \
 && chown 999:999 /var/lib/headway

ENV PATH=/opt/headway/bin:$PATH
# Kubernetes can tell only from a number that the account is not root.
USER 999:999
VOLUME /var/lib/headway
EXPOSE 8081
ENTRYPOINT ["headway"]
CMD ["server", "--home", "/var/lib/headway", "--bind", "0.0.0.0"]
