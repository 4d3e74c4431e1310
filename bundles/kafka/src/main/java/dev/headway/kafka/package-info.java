/** Keeps a process running that reads the Kafka topics that schedules wait for. */
package dev.headway.kafka;
