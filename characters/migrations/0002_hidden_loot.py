from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_door"),
        ("characters", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="is_hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("is_hidden", False), ("carrier", None), _connector="OR"),
                name="hidden_item_is_in_stash",
            ),
        ),
    ]
