/** Copies the configuration files of an Azkaban installation into a home. */
package dev.headway.cli.azkaban.installation;
