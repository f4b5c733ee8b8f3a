from django.db import migrations, models

import core.catalogues


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="search_version",
            field=models.CharField(default=core.catalogues.fingerprint, editable=False, max_length=16),
        ),
    ]
