from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0002_hidden_loot"),
    ]

    operations = [
        migrations.AlterField(
            model_name="character",
            name="description",
            field=models.CharField(blank=True, max_length=5000),
        ),
    ]
