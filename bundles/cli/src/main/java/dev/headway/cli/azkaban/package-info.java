/** The command that imports a site from Azkaban. */
package dev.headway.cli.azkaban;
