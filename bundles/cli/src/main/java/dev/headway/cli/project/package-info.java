/** The commands that upload and list projects, and manage their grants, secrets and trust. */
package dev.headway.cli.project;
