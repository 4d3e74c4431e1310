/** Copies schedules and triggers from a running Azkaban. */
package dev.headway.cli.azkaban.schedule;
