"""Around the kernel: writing certificates, and putting what it accepted into words. Nothing here searches."""
