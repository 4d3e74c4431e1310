/** Serves Azkaban's HTTP API as an adapter over the application layer. */
package dev.headway.azkaban;
