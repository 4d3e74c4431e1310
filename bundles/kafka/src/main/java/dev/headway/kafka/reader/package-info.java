/** The process that reads Kafka. Its class path has only this package, Kafka's client and Gson. */
package dev.headway.kafka.reader;
