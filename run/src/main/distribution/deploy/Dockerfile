# In an unpacked release:
#   docker build -f deploy/Dockerfile -t headway .
#   docker run --init -p 127.0.0.1:8081:8081 -v headway:/var/lib/headway headway
# Jobs run inside the container, so they end with it. Add the programs that they need.
FROM eclipse-temurin:17-jre

COPY . /opt/headway
RUN /opt/headway/bin/tune && useradd --system --create-home --home-dir /var/lib/headway headway

ENV PATH=/opt/headway/bin:$PATH
USER headway
VOLUME /var/lib/headway
EXPOSE 8081
ENTRYPOINT ["headway"]
CMD ["server", "--home", "/var/lib/headway", "--bind", "0.0.0.0"]
