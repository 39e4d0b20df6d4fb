# A server to try things on, on loopback and without security:
#   docker compose up elasticsearch    # http://localhost:9200
#   docker compose up opensearch       # http://localhost:9201
services:
  elasticsearch:
    image: elasticsearch:9.2.4
    ports: ["127.0.0.1:9200:9200"]
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    ports: ["127.0.0.1:9201:9200"]
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
